#include "into.h"

#include "catalog/namespace.h"
#include "miscadmin.h"
#include "utils/lsyscache.h"
#include "utils/ruleutils.h"

#include "comments.h"
#include "existing.h"
#include "source.h"
#include "writer.h"

typedef struct Target {
    Oid table;
    TupleDesc columns;
} Target;

static void check_target(SmoteJob *job, SmoteTarget *wanted)
{
    PreventCommandIfReadOnly("smote_into()");
    RangeVar *name = parse_relation_name(wanted->name, "target");
    Target *target = call_of(job)->target = palloc0(sizeof *target);
    if (wanted->if_exists != SMOTE_IF_EXISTS_ERROR)
        target->table = RangeVarGetRelid(name, AccessShareLock, true);
    wanted->exists = OidIsValid(target->table);
    if (wanted->exists) {
        existing_check(target->table, wanted);
        return;
    }
    Oid in_the_way;
    RangeVarGetAndCheckCreationNamespace(name, NoLock, &in_the_way);
    if (OidIsValid(in_the_way))
        ereport(ERROR, errcode(ERRCODE_DUPLICATE_TABLE),
                errmsg("target \"%s\" already exists", wanted->name),
                errhint("Choose another name, or set the option if_exists to \"replace\" or "
                        "\"append\"."));
}

static TupleDesc target_columns(const SmoteTarget *wanted)
{
    const Source *source = (const Source *)wanted->source;
    TupleDesc columns = CreateTemplateTupleDesc((int)smote_target_width(wanted));
    AttrNumber number = 1;
    for (size_t i = 0; i < source->base.column_count; i++)
        TupleDescCopyEntry(columns, number++, source->descriptor,
                           (AttrNumber)(source->attributes[i] + 1));
    for (size_t i = 0; i < wanted->extra_field_count; i++)
        TupleDescInitEntry(columns, number++, wanted->extra_fields[i].name,
                           field_type(wanted->extra_fields[i].type), -1, 0);
    return columns;
}

static Oid create_table(const char *name, TupleDesc columns)
{
    RangeVar *target = parse_relation_name(name, "target");
    Oid schema = RangeVarGetCreationNamespace(target);
    target->schemaname = isTempNamespace(schema) ? "pg_temp" : get_namespace_name(schema);
    StringInfoData sql;
    initStringInfo(&sql);
    appendStringInfo(&sql, "CREATE TABLE %s (",
                     quote_qualified_identifier(target->schemaname, target->relname));
    for (int i = 0; i < columns->natts; i++) {
        Form_pg_attribute column = TupleDescAttr(columns, i);
        appendStringInfo(
            &sql, "%s%s %s", i ? ", " : "", quote_identifier(NameStr(column->attname)),
            format_type_extended(column->atttypid, column->atttypmod,
                                 FORMAT_TYPE_TYPEMOD_GIVEN | FORMAT_TYPE_FORCE_QUALIFY));
        if (OidIsValid(column->attcollation) &&
            column->attcollation != get_typcollation(column->atttypid))
            appendStringInfo(&sql, " COLLATE %s", generate_collation_name(column->attcollation));
    }
    appendStringInfoChar(&sql, ')');
    execute_sql(sql.data, NULL);
    return RangeVarGetRelid(target, AccessExclusiveLock, false);
}

static TupleMaker *maker_for(const SmoteTarget *wanted, TupleDesc columns)
{
    Source *source = (Source *)wanted->source;
    TupleMaker *maker = tuple_maker(columns);
    for (int i = 0, own = (int)source->base.column_count; i < columns->natts; i++)
        maker->origins[i] = i < own ? (Origin){i, .codec = &source->codecs[i]}
                                    : (Origin){i, .type = wanted->extra_fields[i - own].type};
    return maker;
}

static void open_target(SmoteJob *job, const SmoteTarget *wanted)
{
    Target *target = call_of(job)->target;
    target->columns = target_columns(wanted);
    existing_allow_reading();
    if (!wanted->exists)
        target->table = create_table(wanted->name, target->columns);
    else if (wanted->if_exists == SMOTE_IF_EXISTS_REPLACE)
        existing_delete_rows(target->table);
}

/* The call's snapshot keeps the source from changing. */
static int64_t copy_source(SmoteJob *job, const SmoteTarget *wanted)
{
    const Target *target = call_of(job)->target;
    Writer *writer = writer_open(target->table, true, target->columns, NULL);
    source_scan_again((Source *)wanted->source, writer_add_slot, writer);
    return writer_close(writer);
}

static int64 fill_new_table(const Target *target, TupleMaker *maker, SmoteResult *rows)
{
    Writer *writer = writer_open(target->table, true, target->columns, NULL);
    for (const SmoteValue *row; (row = rows->next(rows));)
        writer_add_row(writer, maker, row);
    return writer_close(writer);
}

/* Original rows go in first and keep their keys. The table then gives the new rows theirs. */
static int64 fill_existing_table(const Target *target, const SmoteTarget *wanted, TupleMaker *maker,
                                 SmoteResult *rows)
{
    Source *source = (Source *)wanted->source;
    size_t width = source->base.column_count;
    bool *keys = palloc0(target->columns->natts * sizeof *keys);
    int64 *highest = palloc0(width * sizeof *highest);
    for (size_t i = 0; i < width; i++) {
        keys[i] = wanted->keys[i];
        if (keys[i]) /* its NULL is never stored */
            source->codecs[i].checks_domain = source->codecs[i].forbids_null = false;
    }
    Writer *originals = writer_open(target->table, false, target->columns, NULL);
    Writer *new_rows = writer_open(target->table, false, target->columns, keys);
    for (const SmoteValue *row; (row = rows->next(rows));) {
        writer_add_row(rows->synthetic ? new_rows : originals, maker, row);
        for (size_t i = 0; i < width; i++)
            if (keys[i] && row[i].type == SMOTE_INTEGER)
                highest[i] = Max(highest[i], row[i].integer);
    }
    int64 written = writer_close(originals);
    for (size_t i = 0; i < width; i++)
        if (highest[i] > 0)
            existing_skip_keys(target->table, source->base.columns[i].name, highest[i]);
    return written + writer_close(new_rows);
}

static int64_t write_rows(SmoteJob *job, const SmoteTarget *wanted, SmoteResult *rows)
{
    const Target *target = call_of(job)->target;
    TupleMaker *maker = maker_for(wanted, target->columns);
    int64 written = wanted->exists ? fill_existing_table(target, wanted, maker, rows)
                                   : fill_new_table(target, maker, rows);
    if (!tables_overlap(target->table, ((Source *)wanted->source)->relation))
        comments_write(target->table, wanted, target->columns);
    return written;
}

const SmoteWriter INTO_WRITER = {check_target, open_target, copy_source, write_rows,
                                 .copy_is_quicker = false};

void into_end(Call *call)
{
    if (call->target)
        existing_allow_reading();
    call->target = NULL;
}
