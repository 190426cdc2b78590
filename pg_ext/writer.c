#include "writer.h"

#include "access/heapam.h"
#include "access/table.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/rel.h"

#include "source.h"

/* Each batch ends with a part of a page, which takes a WAL record of its own. */
enum {
    BATCH_ROWS = 256,
    BATCH_BYTES = 64 * 1024
};

static const char STORE_NAME[] = "smote_rows";

struct Writer {
    Relation table;
    TupleDesc columns;
    BulkInsertState bulk;   /* NULL if the rows wait for the INSERT */
    Tuplestorestate *store; /* where they wait */
    const char *insert;
    const char *unfilled_key; /* left to the table, which has no default for it */
    int64 rows;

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
                 !table->relrowsecurity && !actual->constr && actual->natts == columns->natts;
    for (int i = 0; plain && i < actual->natts; i++)
        plain = TupleDescAttr(actual, i)->atttypid == TupleDescAttr(columns, i)->atttypid &&
                TupleDescAttr(actual, i)->atttypmod == TupleDescAttr(columns, i)->atttypmod;
    return plain &&
           pg_class_aclcheck(RelationGetRelid(target), GetUserId(), ACL_INSERT) == ACLCHECK_OK;
}

static void prepare_insert(Writer *writer, const bool *omitted)
{
    Relation table = writer->table;
    TupleDesc columns = writer->columns;
    StringInfoData names;
    initStringInfo(&names);
    for (int i = 0; i < columns->natts; i++) {
        const char *name = NameStr(TupleDescAttr(columns, i)->attname);
        AttrNumber number = get_attnum(RelationGetRelid(table), name);
        bool is_omitted = omitted && omitted[i];
        if (is_omitted && number <= 0)
            continue;
        if (number <= 0)
            ereport(
                ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
                errmsg("target \"%s\" has no column \"%s\"", RelationGetRelationName(table), name),
                errhint("Add the column, or leave it out of the source with a view."));
        Form_pg_attribute column = TupleDescAttr(RelationGetDescr(table), number - 1);
        if (is_omitted && column->attnotnull && !column->atthasdef && !column->attidentity &&
            !writer->unfilled_key)
            writer->unfilled_key = name;
        if (!is_omitted && !column->attgenerated)
            appendStringInfo(&names, "%s%s", names.len ? ", " : "", quote_identifier(name));
    }
    writer->insert =
        psprintf("INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE SELECT %s FROM %s",
                 relation_sql(RelationGetRelid(table)), names.data, names.data, STORE_NAME);
}

Writer *writer_open(Oid table, bool is_new, TupleDesc columns, const bool *omitted)
{
    Writer *writer = palloc(sizeof *writer);
    *writer = (Writer){.table = table_open(table, RowExclusiveLock),
                       .columns = columns,
                       .home = CurrentMemoryContext};
    /* The first block outlasts a reset, and has room for palloc()'s rounding. */
    writer->batch_context = AllocSetContextCreate(CurrentMemoryContext, "smote rows", 0,
                                                  (Size)3 * BATCH_BYTES, ALLOCSET_DEFAULT_MAXSIZE);
    if (is_new && is_as_created(writer->table, columns)) {
        writer->bulk = GetBulkInsertState();
    } else {
        prepare_insert(writer, omitted);
        writer->store = tuplestore_begin_heap(false, false, work_mem);
    }
    return writer;
}

static void flush_batch(Writer *writer)
{
    MemoryContext caller = MemoryContextSwitchTo(writer->batch_context);
    if (writer->bulk)
        table_multi_insert(writer->table, writer->slots, writer->count, GetCurrentCommandId(true),
                           TABLE_INSERT_SKIP_FSM, writer->bulk);
    for (int i = 0; writer->store && i < writer->count; i++)
        tuplestore_puttupleslot(writer->store, writer->slots[i]);
    writer->rows += writer->count;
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
        flush_batch(writer);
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

/* The server's own words assume that the user wrote the INSERT. */
static void explain_refusal(void *argument)
{
    const Writer *writer = argument;
    if (geterrcode() == ERRCODE_NOT_NULL_VIOLATION && writer->unfilled_key)
        errhint("New rows leave their keys to the table. Give column \"%s\" a default or make it "
                "an identity; or, if it is no key, give it another role with roles.",
                writer->unfilled_key);
    if (geterrcode() == ERRCODE_DATATYPE_MISMATCH)
        errhint("Cast the column in a view, and name that as the source.");
}

static int64 insert_stored_rows(Writer *writer)
{
    EphemeralNamedRelationData rows = {.md = {.name = (char *)STORE_NAME,
                                              .tupdesc = writer->columns,
                                              .enrtype = ENR_NAMED_TUPLESTORE,
                                              .enrtuples = (double)writer->rows},
                                       .reldata = writer->store};
    ErrorContextCallback explanation = {error_context_stack, explain_refusal, writer};
    error_context_stack = &explanation;
    int64 inserted = writer->rows > 0 ? execute_sql(writer->insert, &rows) : 0;
    error_context_stack = explanation.previous;
    tuplestore_end(writer->store);
    return inserted;
}

int64 writer_close(Writer *writer)
{
    if (writer->count > 0)
        flush_batch(writer);
    if (writer->bulk) {
        FreeBulkInsertState(writer->bulk);
        table_finish_bulk_insert(writer->table, TABLE_INSERT_SKIP_FSM);
        CommandCounterIncrement();
    }
    table_close(writer->table, NoLock);
    return writer->bulk ? writer->rows : insert_stored_rows(writer);
}
