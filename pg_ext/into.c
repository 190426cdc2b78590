#include "into.h"

#include "access/xact.h"
#include "catalog/namespace.h"
#include "catalog/pg_class.h"
#include "commands/comment.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "utils/lsyscache.h"
#include "utils/ruleutils.h"

#include "source.h"
#include "writer.h"

typedef struct Target {
    Oid table;
    TupleDesc columns;
    int64 rows;
} Target;

static void check_target(SmoteJob *job, SmoteTarget *wanted)
{
    const char *name = wanted->name;
    PreventCommandIfReadOnly("smote_into()");
    Oid existing;
    RangeVarGetAndCheckCreationNamespace(parse_relation_name(name, "target"), NoLock, &existing);
    if (OidIsValid(existing))
        ereport(ERROR, errcode(ERRCODE_DUPLICATE_TABLE),
                errmsg("target \"%s\" already exists", name),
                errhint("Drop it first, or choose another name."));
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

static void execute(const char *sql)
{
    SPI_connect();
    int code = SPI_execute(sql, false, 0);
    if (code < 0)
        elog(ERROR, "could not create the target: %s", SPI_result_code_string(code));
    SPI_finish();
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
    execute(sql.data);
    CommandCounterIncrement();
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

static void create_target(Call *call, void *argument)
{
    const SmoteTarget *wanted = argument;
    Target *target = call->target = palloc(sizeof *target);
    *target = (Target){.columns = target_columns(wanted)};
    target->table = create_table(wanted->name, target->columns);
    for (int i = 0; i < target->columns->natts; i++) {
        AttrNumber number =
            get_attnum(target->table, NameStr(TupleDescAttr(target->columns, i)->attname));
        if (wanted->comments[i] && number > 0)
            CreateComments(target->table, RelationRelationId, number, wanted->comments[i]);
    }
}

static void scan_into_target(Call *call, void *source)
{
    Target *target = call->target;
    Writer *writer = writer_open(target->table, target->columns);
    source_scan_again(source, writer_add_slot, writer);
    target->rows = writer_close(writer);
}

/* The server's own errors must not jump past running workers. */
static void run_beside_workers(SmoteJob *job, void (*body)(Call *, void *), const void *argument)
{
    if (call_defer_error(call_of(job), body, (void *)argument))
        smote_fail(job, SMOTE_HOST_ERROR, "could not write the target");
}

static void open_target(SmoteJob *job, const SmoteTarget *wanted)
{
    run_beside_workers(job, create_target, wanted);
}

/* The call's snapshot keeps the source from changing. */
static int64_t copy_source(SmoteJob *job, const SmoteTarget *wanted)
{
    run_beside_workers(job, scan_into_target, wanted->source);
    return call_of(job)->target->rows;
}

static int64_t write_rows(SmoteJob *job, const SmoteTarget *wanted, SmoteResult *rows)
{
    const Target *target = call_of(job)->target;
    TupleMaker *maker = maker_for(wanted, target->columns);
    Writer *writer = writer_open(target->table, target->columns);
    for (const SmoteValue *row; (row = rows->next(rows));)
        writer_add_row(writer, maker, row);
    return writer_close(writer);
}

const SmoteWriter INTO_WRITER = {check_target, open_target, copy_source, write_rows,
                                 .copy_is_quicker = false};

SmoteResult *into_run(Call *call, const SmoteArguments *arguments)
{
    return smote_run(call->job, arguments, SMOTE_FORM_FIELDS);
}
