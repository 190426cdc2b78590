/* The SQL that reads a source. Every name is qualified, so the search path changes nothing. */
#include "reader.h"

#include "catalog/pg_class.h"
#include "catalog/pg_namespace.h"
#include "catalog/pg_type.h"
#include "lib/stringinfo.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/rls.h"

static const char *column_sql(const Source *source, size_t column)
{
    return quote_qualified_identifier(source->own_name, source->base.columns[column].name);
}

/* A partition goes by its parent's name, which the filter may use. */
static void append_from(StringInfo sql, const Source *source, Oid relation)
{
    appendStringInfo(sql, " FROM %s", relation_sql(relation));
    if (relation != source->relation)
        appendStringInfo(sql, " AS %s", quote_identifier(source->own_name));
    appendStringInfo(sql, " WHERE (\n%s\n)", source->filter ? source->filter : "true");
}

static Read read_of_columns(Source *source, StringInfo sql)
{
    initStringInfo(sql);
    appendStringInfoString(sql, "SELECT");
    for (size_t i = 0; i < source->base.column_count; i++)
        appendStringInfo(sql, "%s %s", i ? "," : "", column_sql(source, i));
    append_from(sql, source, source->relation);
    return (Read){.source = source,
                  .sql = sql->data,
                  .codecs = source->codecs,
                  .width = source->base.column_count};
}

static void limit_to_labels(Read *read, StringInfo sql, const SmoteScan *scan)
{
    Codec *codec = &read->source->codecs[scan->label];
    Datum *labels = palloc(scan->label_count * sizeof *labels);
    for (size_t i = 0; i < scan->label_count; i++)
        labels[i] = codec_datum(codec, scan->labels[i]);
    read->parameter_type = get_array_type(codec->base_type);
    read->parameter =
        PointerGetDatum(construct_array(labels, (int)scan->label_count, codec->base_type,
                                        codec->length, codec->by_value, codec->alignment));
    appendStringInfo(sql, " AND %s OPERATOR(pg_catalog.=) ANY ($1)",
                     column_sql(read->source, scan->label));
    read->sql = sql->data;
}

void source_scan(SmoteSource *source, SmoteScan *scan)
{
    StringInfoData sql;
    Read read = read_of_columns((Source *)source, &sql);
    if (scan->labels)
        limit_to_labels(&read, &sql, scan);
    read.scan = scan;
    ((Source *)source)->rows_scanned = read_rows(&read);
}

/* The snapshot hides every change but a new child table, or a rewrite by our own transaction. */
void source_scan_again(Source *source, SlotTaker *take, void *context)
{
    StringInfoData sql;
    Read read = read_of_columns(source, &sql);
    read.take_slot = take;
    read.context = context;
    if (read_rows(&read) != source->rows_scanned)
        ereport(ERROR, errcode(ERRCODE_OBJECT_IN_USE),
                errmsg("source \"%s\" changed during the call", source->base.name),
                errhint("Try again, and keep event triggers from truncating or altering it."));
}

static bool can_narrow(SmoteSource *base, size_t label)
{
    Source *source = (Source *)base;
    /* Without an index, counting and fetching are two scans where the core needs only one. */
    if (base->rereadable && !source->filter &&
        !bms_is_member(source->attributes[label] + 1, source->indexed))
        return false;
    const Codec *codec = &source->codecs[label];
    SmoteKind kind = base->columns[label].kind;
    bool has_built_in_equality = kind == SMOTE_KIND_ENUM
                                     ? codec->type == codec->base_type
                                     : kind != SMOTE_KIND_OTHER && !base->columns[label].packed &&
                                           codec->representation != AS_OUTPUT;
    StringInfoData sql;
    Read read = read_of_columns(source, &sql);
    return has_built_in_equality && source->kind != RELKIND_VIEW && !read_is_volatile(&read);
}

static bool is_plainly_readable(Oid relation)
{
#if PG_VERSION_NUM >= 160000
    AclResult usage =
        object_aclcheck(NamespaceRelationId, get_rel_namespace(relation), GetUserId(), ACL_USAGE);
#else
    AclResult usage = pg_namespace_aclcheck(get_rel_namespace(relation), GetUserId(), ACL_USAGE);
#endif
    return usage == ACLCHECK_OK &&
           pg_class_aclcheck(relation, GetUserId(), ACL_SELECT) == ACLCHECK_OK &&
           check_enable_rls(relation, InvalidOid, true) != RLS_ENABLED;
}

/*
 * postgres_fdw sends a GROUP BY to the shards only if it is on the partition key, so we ask each
 * shard ourselves; but only where that shows the caller just the rows that the parent would.
 */
static List *relations_to_count(const Source *source)
{
    bool directly = source->base.remote && source->leaves != NIL &&
                    is_plainly_readable(source->relation) && !filter_names_a_schema(source->filter);
    for (int i = 0; directly && i < list_length(source->leaves); i++)
        directly = is_plainly_readable(list_nth_oid(source->leaves, i));
    return directly ? source->leaves : list_make1_oid(source->relation);
}

/* Reads rows of `values` values of the column, and then a count. */
static void read_counts(Source *source, const char *sql, size_t column, size_t values,
                        SmoteScan *scan)
{
    Codec *codecs = palloc((values + 1) * sizeof *codecs);
    for (size_t i = 0; i < values; i++)
        codecs[i] = source->codecs[column];
    codec_init(&codecs[values], INT8OID, -1, InvalidOid, &(SmoteColumn){0});
    int settings = NewGUCNestLevel();
    set_for_now("enable_partitionwise_aggregate", "on");
    read_rows(
        &(Read){.source = source, .sql = sql, .codecs = codecs, .width = values + 1, .scan = scan});
    AtEOXact_GUC(true, settings);
}

/* `ending` follows the WHERE clause. */
static char *select_from_each(const Source *source, const char *targets, const char *ending)
{
    StringInfoData sql;
    initStringInfo(&sql);
    List *relations = relations_to_count(source);
    for (int i = 0; i < list_length(relations); i++) {
        appendStringInfo(&sql, "%sSELECT %s", i ? " UNION ALL " : "", targets);
        append_from(&sql, source, list_nth_oid(relations, i));
        appendStringInfoString(&sql, ending);
    }
    return sql.data;
}

static void count_where(Source *source, size_t column, const char *condition, SmoteScan *scan)
{
    char *targets = psprintf("%s, pg_catalog.count(*)", column_sql(source, column));
    char *ending = psprintf(" AND (%s) GROUP BY 1", condition);
    read_counts(source, select_from_each(source, targets, ending), column, 1, scan);
}

static void count_values(SmoteSource *source, size_t column, SmoteScan *scan)
{
    count_where((Source *)source, column, "true", scan);
}

/* Spellings that differ only in letter case or padding are chosen together. Blanks always are. */
static void sample_values(SmoteSource *source, size_t column, size_t one_in, SmoteScan *scan)
{
    char *text = psprintf("%s::pg_catalog.text", column_sql((Source *)source, column));
    char *condition = psprintf("%s IS NULL OR %s OPERATOR(pg_catalog.=) '' OR pg_catalog.mod("
                               "pg_catalog.hashtext(pg_catalog.lower(pg_catalog.btrim(%s))), %zu)"
                               " OPERATOR(pg_catalog.=) 0",
                               text, text, text, one_in);
    count_where((Source *)source, column, condition, scan);
}

static void measure_range(SmoteSource *base, size_t column, SmoteScan *scan)
{
    Source *source = (Source *)base;
    const char *name = column_sql(source, column);
    char *targets =
        psprintf("pg_catalog.min(%s), pg_catalog.max(%s), pg_catalog.count(%s)", name, name, name);
    read_counts(source, select_from_each(source, targets, ""), column, 2, scan);
}

static void keep_row(SmoteScan *scan)
{
}

/* If the column is the partition key, each shard answers for itself and sends only repeats. */
static bool has_repeat(SmoteSource *base, size_t column)
{
    Source *source = (Source *)base;
    const char *name = column_sql(source, column);
    StringInfoData sql;
    initStringInfo(&sql);
    appendStringInfo(&sql, "SELECT pg_catalog.count(*) FROM (SELECT %s", name);
    append_from(&sql, source, source->relation);
    appendStringInfo(&sql, " GROUP BY 1 HAVING pg_catalog.count(%s) OPERATOR(pg_catalog.>) 1) AS r",
                     name);
    SmoteValue repeats = smote_integer(0);
    read_counts(source, sql.data, column, 0, &(SmoteScan){.row = &repeats, .accept = keep_row});
    return repeats.integer > 0;
}

const SmoteNarrowing NARROWING = {can_narrow, count_values, has_repeat, sample_values,
                                  measure_range};
