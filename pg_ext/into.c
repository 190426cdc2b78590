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

void into_check_target(SmoteJob *job, const char *name)
{
    PreventCommandIfReadOnly("smote_into()");
    Oid existing;
    RangeVarGetAndCheckCreationNamespace(parse_relation_name(name, "target"), NoLock, &existing);
    if (OidIsValid(existing))
        ereport(ERROR, errcode(ERRCODE_DUPLICATE_TABLE),
                errmsg("target \"%s\" already exists", name),
                errhint("Drop it first, or choose another name."));
}

static int width_of(const SmoteResult *result)
{
    return (int)(result->source->column_count + result->extra_field_count);
}

static TupleDesc target_columns(const SmoteResult *result)
{
    const Source *source = (const Source *)result->source;
    TupleDesc columns = CreateTemplateTupleDesc(width_of(result));
    AttrNumber number = 1;
    for (size_t i = 0; i < source->base.column_count; i++)
        TupleDescCopyEntry(columns, number++, source->descriptor,
                           (AttrNumber)(source->attributes[i] + 1));
    for (size_t i = 0; i < result->extra_field_count; i++)
        TupleDescInitEntry(columns, number++, result->extra_fields[i].name,
                           field_type(result->extra_fields[i].type), -1, 0);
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

static TupleMaker *maker_for(const SmoteResult *result, TupleDesc columns)
{
    Source *source = (Source *)result->source;
    TupleMaker *maker = tuple_maker(columns);
    for (int i = 0, own = (int)source->base.column_count; i < columns->natts; i++)
        maker->origins[i] = i < own ? (Origin){i, .codec = &source->codecs[i]}
                                    : (Origin){i, .type = result->extra_fields[i - own].type};
    return maker;
}

static void copy_source(Target *target, SmoteResult *result)
{
    Source *source = (Source *)result->source;
    Writer *writer = writer_open(target->table, target->columns);
    source_scan_again(source, writer_add_slot, writer);
    target->rows = writer_close(writer);
    result->position = result->plain_source_rows;
}

static void start_target(Call *call, void *argument)
{
    SmoteResult *result = argument;
    Target *target = call->target = palloc(sizeof *target);
    *target = (Target){.columns = target_columns(result)};
    target->table = create_table(result->target, target->columns);
    for (int i = 0; i < target->columns->natts; i++) {
        AttrNumber number =
            get_attnum(target->table, NameStr(TupleDescAttr(target->columns, i)->attname));
        if (result->comments[i] && number > 0)
            CreateComments(target->table, RelationRelationId, number, result->comments[i]);
    }
    if (result->must_copy)
        copy_source(target, result);
}

/* Unless rows were skimmed they are at hand, which is quicker than another scan. */
static void start_writing(SmoteJob *job, void *result)
{
    if (((SmoteResult *)result)->must_copy && call_defer_error(call_of(job), start_target, result))
        smote_fail(job, SMOTE_HOST_ERROR, "could not write the target");
}

int64 into_run(Call *call, const SmoteArguments *arguments)
{
    call->host.start_writing = start_writing;
    SmoteResult *result = smote_run(call->job, arguments, SMOTE_FORM_COLUMNS);
    if (!call->target)
        start_target(call, result);
    const Target *target = call->target;
    TupleMaker *maker = maker_for(result, target->columns);
    Writer *writer = writer_open(target->table, target->columns);
    for (const SmoteValue *row; (row = result->next(result));)
        writer_add_row(writer, maker, row);
    return target->rows + writer_close(writer);
}
