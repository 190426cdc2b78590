#include "writer.h"

#include "access/heapam.h"
#include "access/table.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/memutils.h"
#include "utils/rel.h"

#include "source.h"

/* Each batch ends with a part of a page, which takes a WAL record of its own. */
enum {
    BATCH_ROWS = 256,
    BATCH_BYTES = 64 * 1024
};

struct Writer {
    Relation table;
    TupleDesc columns;
    BulkInsertState bulk; /* or else */
    SPIPlanPtr insert;
    int64 written;

    MemoryContext home, batch_context;
    TupleTableSlot *slots[BATCH_ROWS];
    int count;
    size_t bytes;
};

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

static SPIPlanPtr prepare_insert(Oid table, TupleDesc columns)
{
    StringInfoData names, places;
    initStringInfo(&names);
    initStringInfo(&places);
    Oid *types = palloc(columns->natts * sizeof *types);
    for (int i = 0; i < columns->natts; i++) {
        Form_pg_attribute column = TupleDescAttr(columns, i);
        appendStringInfo(&names, "%s%s", i ? ", " : "", quote_identifier(NameStr(column->attname)));
        appendStringInfo(&places, "%s$%d", i ? ", " : "", i + 1);
        types[i] = column->atttypid;
    }
    return SPI_prepare(
        psprintf("INSERT INTO %s (%s) VALUES (%s)", relation_sql(table), names.data, places.data),
        columns->natts, types);
}

Writer *writer_open(Oid table, TupleDesc columns)
{
    SPI_connect();
    Writer *writer = palloc(sizeof *writer);
    *writer = (Writer){.table = table_open(table, AccessExclusiveLock),
                       .columns = columns,
                       .home = CurrentMemoryContext,
                       .batch_context = tuple_context(CurrentMemoryContext, BATCH_BYTES)};
    if (is_as_created(writer->table, columns))
        writer->bulk = GetBulkInsertState();
    else
        writer->insert = prepare_insert(table, columns);
    return writer;
}

static void insert_one_by_one(Writer *writer)
{
    SPI_connect(); /* since the rows may come from a query that is running on another connection */
    char *null_marks = palloc(writer->columns->natts);
    for (TupleTableSlot **slot = writer->slots; slot < writer->slots + writer->count; slot++) {
        slot_getallattrs(*slot);
        for (int i = 0; i < writer->columns->natts; i++)
            null_marks[i] = (*slot)->tts_isnull[i] ? 'n' : ' ';
        int code = SPI_execute_plan(writer->insert, (*slot)->tts_values, null_marks, false, 0);
        if (code < 0)
            elog(ERROR, "could not fill the target: %s", SPI_result_code_string(code));
        writer->written += (int64)SPI_processed;
    }
    SPI_finish();
}

static void insert_batch(Writer *writer)
{
    MemoryContext caller = MemoryContextSwitchTo(writer->batch_context);
    if (writer->bulk) {
        table_multi_insert(writer->table, writer->slots, writer->count, GetCurrentCommandId(true),
                           TABLE_INSERT_SKIP_FSM, writer->bulk);
        writer->written += writer->count;
    } else {
        insert_one_by_one(writer);
    }
    MemoryContextSwitchTo(caller);
    for (; writer->count > 0; writer->count--)
        ExecClearTuple(writer->slots[writer->count - 1]);
    writer->bytes = 0;
    MemoryContextReset(writer->batch_context);
}

static void add_tuple(Writer *writer, HeapTuple tuple)
{
    TupleTableSlot **slot = &writer->slots[writer->count++];
    if (!*slot) {
        MemoryContext caller = MemoryContextSwitchTo(writer->home);
        *slot = MakeSingleTupleTableSlot(writer->columns, &TTSOpsHeapTuple);
        MemoryContextSwitchTo(caller);
    }
    ExecStoreHeapTuple(tuple, *slot, true); /* or else it would be copied */
    writer->bytes += tuple->t_len;
    if (writer->count == BATCH_ROWS || writer->bytes >= BATCH_BYTES)
        insert_batch(writer);
}

void writer_add_row(Writer *writer, TupleMaker *maker, const SmoteValue *row)
{
    MemoryContext caller = MemoryContextSwitchTo(writer->batch_context);
    HeapTuple tuple = tuple_make(maker, row);
    MemoryContextSwitchTo(caller);
    add_tuple(writer, tuple);
}

void writer_add_slot(void *writer, TupleTableSlot *slot)
{
    MemoryContext caller = MemoryContextSwitchTo(((Writer *)writer)->batch_context);
    HeapTuple tuple = ExecCopySlotHeapTuple(slot);
    MemoryContextSwitchTo(caller);
    add_tuple(writer, tuple);
}

int64 writer_close(Writer *writer)
{
    if (writer->count > 0)
        insert_batch(writer);
    if (writer->bulk) {
        FreeBulkInsertState(writer->bulk);
        table_finish_bulk_insert(writer->table, TABLE_INSERT_SKIP_FSM);
    }
    table_close(writer->table, NoLock);
    int64 written = writer->written;
    SPI_finish();
    CommandCounterIncrement();
    return written;
}
