#include "into.h"

#include "access/heapam.h"
#include "access/table.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "catalog/namespace.h"
#include "commands/comment.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/rel.h"
#include "utils/ruleutils.h"

#include "source.h"
#include "tuples.h"

/* Each batch ends with a part of a page, which takes a WAL record of its own. */
enum {
    BATCH_ROWS = 256,
    BATCH_BYTES = 64 * 1024
};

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
    int code = SPI_execute(sql, false, 0);
    if (code < 0)
        elog(ERROR, "could not create the target: %s", SPI_result_code_string(code));
}

static Relation create_target(const char *name, TupleDesc columns)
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
    return table_openrv(target, AccessExclusiveLock);
}

/* Bulk insertion skips all that an event trigger may have added to the table just now. */
static bool is_as_created(Relation target, TupleDesc columns)
{
    TupleDesc actual = RelationGetDescr(target);
    Form_pg_class table = target->rd_rel;
    bool plain = table->relkind == RELKIND_RELATION && !table->relispartition &&
                 !table->relhasindex && !table->relhastriggers && !table->relhasrules &&
                 !table->relrowsecurity && !actual->constr && actual->natts == columns->natts &&
                 target->rd_createSubid != InvalidSubTransactionId;
    for (int i = 0; plain && i < actual->natts; i++)
        plain = TupleDescAttr(actual, i)->atttypid == TupleDescAttr(columns, i)->atttypid &&
                TupleDescAttr(actual, i)->atttypmod == TupleDescAttr(columns, i)->atttypmod;
    return plain &&
           pg_class_aclcheck(RelationGetRelid(target), GetUserId(), ACL_INSERT) == ACLCHECK_OK;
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

static int64 insert_in_bulk(Relation target, TupleMaker *maker, SmoteResult *result,
                            MemoryContext batch_context)
{
    TupleTableSlot *slots[BATCH_ROWS] = {0};
    BulkInsertState bulk = GetBulkInsertState();
    CommandId command = GetCurrentCommandId(true);
    MemoryContext own = CurrentMemoryContext;
    int64 written = 0;
    for (const SmoteValue *row = result->next(result); row;) {
        int count = 0;
        for (size_t bytes = 0; row && count < BATCH_ROWS && bytes < BATCH_BYTES; count++) {
            if (!slots[count])
                slots[count] = MakeSingleTupleTableSlot(maker->descriptor, &TTSOpsHeapTuple);
            MemoryContextSwitchTo(batch_context);
            HeapTuple tuple = tuple_make(maker, row);
            MemoryContextSwitchTo(own);
            ExecStoreHeapTuple(tuple, slots[count], true); /* or else it would be copied */
            bytes += tuple->t_len;
            row = result->next(result);
        }
        MemoryContextSwitchTo(batch_context);
        table_multi_insert(target, slots, count, command, TABLE_INSERT_SKIP_FSM, bulk);
        MemoryContextSwitchTo(own);
        for (int i = 0; i < count; i++)
            ExecClearTuple(slots[i]);
        MemoryContextReset(batch_context);
        written += count;
    }
    FreeBulkInsertState(bulk);
    table_finish_bulk_insert(target, TABLE_INSERT_SKIP_FSM);
    return written;
}

static int64 insert_one_by_one(Relation target, TupleMaker *maker, SmoteResult *result,
                               MemoryContext row_context)
{
    TupleDesc columns = maker->descriptor;
    int width = columns->natts;
    StringInfoData names, places;
    initStringInfo(&names);
    initStringInfo(&places);
    Oid *types = palloc(width * sizeof *types);
    for (int i = 0; i < width; i++) {
        Form_pg_attribute column = TupleDescAttr(columns, i);
        appendStringInfo(&names, "%s%s", i ? ", " : "", quote_identifier(NameStr(column->attname)));
        appendStringInfo(&places, "%s$%d", i ? ", " : "", i + 1);
        types[i] = column->atttypid;
    }
    SPIPlanPtr insert =
        SPI_prepare(psprintf("INSERT INTO %s (%s) VALUES (%s)",
                             relation_sql(RelationGetRelid(target)), names.data, places.data),
                    width, types);
    char *null_marks = palloc(width);
    int64 written = 0;
    for (const SmoteValue *row; (row = result->next(result)); written += (int64)SPI_processed) {
        MemoryContext own = MemoryContextSwitchTo(row_context);
        tuple_convert(maker, row);
        MemoryContextSwitchTo(own);
        for (int i = 0; i < width; i++)
            null_marks[i] = maker->nulls[i] ? 'n' : ' ';
        int code = SPI_execute_plan(insert, maker->datums, null_marks, false, 0);
        if (code < 0)
            elog(ERROR, "could not fill the target: %s", SPI_result_code_string(code));
        MemoryContextReset(row_context);
    }
    return written;
}

int64 into_write(SmoteResult *result)
{
    SPI_connect();
    TupleDesc columns = target_columns(result);
    Relation target = create_target(result->target, columns);
    for (int i = 0; i < columns->natts; i++) {
        AttrNumber number =
            get_attnum(RelationGetRelid(target), NameStr(TupleDescAttr(columns, i)->attname));
        if (result->comments[i] && number > 0)
            CreateComments(RelationGetRelid(target), RelationRelationId, number,
                           result->comments[i]);
    }
    TupleMaker *maker = maker_for(result, columns);
    MemoryContext rows = tuple_context(CurrentMemoryContext, BATCH_BYTES);
    int64 written = is_as_created(target, columns) ? insert_in_bulk(target, maker, result, rows)
                                                   : insert_one_by_one(target, maker, result, rows);
    table_close(target, NoLock);
    SPI_finish();
    CommandCounterIncrement();
    return written;
}
