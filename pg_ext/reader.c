#include "reader.h"

#include "access/xact.h"
#include "catalog/pg_inherits.h"
#include "executor/spi.h"
#include "executor/tuptable.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parser.h"
#include "pgstat.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/plancache.h"
#include "utils/snapmgr.h"

typedef struct Receiver {
    DestReceiver base;
    const Read *read;
    MemoryContext row_context;
} Receiver;

static void receiver_start(DestReceiver *self, int operation, TupleDesc descriptor)
{
    const Read *read = ((Receiver *)self)->read;
    bool matches = (size_t)descriptor->natts == read->width;
    for (int i = 0; matches && i < descriptor->natts; i++)
        matches = getBaseType(TupleDescAttr(descriptor, i)->atttypid) == read->codecs[i].base_type;
    if (!matches)
        ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
                errmsg("the columns of \"%s\" changed during the call", read->source->base.name),
                errhint("Try again."));
}

static bool receiver_take(TupleTableSlot *slot, DestReceiver *self)
{
    const Receiver *receiver = (Receiver *)self;
    const Read *read = receiver->read;
    if (!read->scan) {
        read->take_slot(read->context, slot);
        return true;
    }
    SmoteValue *row = read->scan->row;
    slot_getallattrs(slot);
    MemoryContext caller = MemoryContextSwitchTo(receiver->row_context);
    for (size_t i = 0; i < read->width; i++)
        row[i] =
            slot->tts_isnull[i] ? smote_null() : codec_value(&read->codecs[i], slot->tts_values[i]);
    read->scan->accept(read->scan);
    MemoryContextSwitchTo(caller);
    MemoryContextReset(receiver->row_context);
    return true;
}

static void receiver_end(DestReceiver *self)
{
}

static void explain_filter(void *filter)
{
    if (ERRCODE_TO_CATEGORY(geterrcode()) != ERRCODE_SYNTAX_ERROR_OR_ACCESS_RULE_VIOLATION)
        return;
    errposition(0);
    errcontext("in the option filter, which takes one condition, such as 'part = ''train'''");
}

/* Text that parses here has balanced brackets, so it cannot leave those that we put around it. */
static Node *parse_filter(const char *filter)
{
    List *statements =
        raw_parser(psprintf("SELECT CASE WHEN\n%s\nTHEN 1 END", filter), RAW_PARSE_DEFAULT);
    if (list_length(statements) != 1)
        ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("filter holds several statements"));
    return linitial_node(RawStmt, statements)->stmt;
}

static bool names_a_schema(Node *node, void *context)
{
    if (node && IsA(node, ColumnRef))
        return list_length(((ColumnRef *)node)->fields) > 2;
    return raw_expression_tree_walker(node, names_a_schema, context);
}

bool filter_names_a_schema(const char *filter)
{
    return filter && names_a_schema(parse_filter(filter), NULL);
}

static CachedPlanSource *statement_of(SPIPlanPtr plan)
{
    List *statements = plan ? SPI_plan_get_plan_sources(plan) : NIL;
    return list_length(statements) == 1 ? linitial(statements) : NULL;
}

static bool is_plain_select(const CachedPlanSource *statement)
{
    if (!statement || list_length(statement->query_list) != 1)
        return false;
    const Query *query = linitial(statement->query_list);
    return query->commandType == CMD_SELECT && !query->hasModifyingCTE;
}

/* Not planned for parallel workers, which would reorder the rows. */
static SPIPlanPtr prepare(const Read *read)
{
    const char *filter = read->source->filter;
    ErrorContextCallback explanation = {error_context_stack, explain_filter, NULL};
    if (filter) {
        error_context_stack = &explanation;
        parse_filter(filter);
    }
    SPIPlanPtr plan = SPI_prepare_cursor(read->sql, OidIsValid(read->parameter_type),
                                         (Oid[]){read->parameter_type}, 0);
    if (!is_plain_select(statement_of(plan)))
        ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("filter is not one expression"));
    error_context_stack = explanation.previous;
    return plan;
}

/*
 * Taken once every table is locked, partitions too, since an older snapshot finds a rewritten
 * table empty; and after a command increment, so as to see a table that smote_into made earlier
 * in the statement.
 */
static Snapshot source_snapshot(Source *source, List *relations)
{
    if (!source->snapshot) {
        for (int i = 0; i < list_length(relations); i++)
            find_all_inheritors(list_nth_oid(relations, i), AccessShareLock, NULL);
        CommandCounterIncrement();
        source->snapshot = call_keep_snapshot(source->call, GetTransactionSnapshot());
    }
    return source->snapshot;
}

static void execute(const Read *read, SPIPlanPtr plan, void *rows)
{
    ParamListInfo parameters = makeParamList(OidIsValid(read->parameter_type));
    if (parameters->numParams > 0)
        parameters->params[0] = (ParamExternData){
            .value = read->parameter, .pflags = PARAM_FLAG_CONST, .ptype = read->parameter_type};
    Receiver receiver = {
        .base = {receiver_take, receiver_start, receiver_end, receiver_end, DestTuplestore},
        .read = read,
        .row_context =
            AllocSetContextCreate(CurrentMemoryContext, "smote row", ALLOCSET_DEFAULT_SIZES)};

    /* A copy, since waiting for a lock may invalidate the statement. */
    List *relations = list_copy(statement_of(plan)->relationOids);
    PushActiveSnapshot(source_snapshot(read->source, relations));
    int code = SPI_execute_plan_extended(
        plan,
        &(SPIExecuteOptions){.params = parameters, .read_only = true, .dest = &receiver.base});
    if (code < 0)
        elog(ERROR, "could not read the source: %s", SPI_result_code_string(code));
    *(uint64 *)rows = SPI_processed;
    PopActiveSnapshot();
}

static void find_volatility(const Read *read, SPIPlanPtr plan, void *is_volatile)
{
    *(bool *)is_volatile = contain_volatile_functions(linitial(statement_of(plan)->query_list));
}

typedef void PlanUse(const Read *read, SPIPlanPtr plan, void *result);

static void use_plan(const Read *read, PlanUse *use, void *result)
{
    SPI_connect();
    use(read, prepare(read), result);
    SPI_finish();
}

/* Rolling back also ends the progress report of an enclosing command, such as COPY. */
static void roll_back_subtransaction(void)
{
    PgBackendStatus status = *MyBEEntry;
    RollbackAndReleaseCurrentSubTransaction();
    if (status.st_progress_command == PROGRESS_COMMAND_INVALID)
        return;
    pgstat_progress_start_command(status.st_progress_command, status.st_progress_command_target);
    for (int i = 0; i < PGSTAT_NUM_PROGRESS_PARAM; i++)
        pgstat_progress_update_param(i, status.st_progress_param[i]);
}

/*
 * A read-only query can still call a function that writes, and so can parsing a literal whose type
 * has a check. A read-only subtransaction stops that, and rolling it back undoes what even that
 * allows: temporary tables and settings.
 */
static void use_plan_without_effect(const Read *read, PlanUse *use, void *result)
{
    if (!read->source->filter) {
        use_plan(read, use, result);
        return;
    }
    MemoryContext context = CurrentMemoryContext;
    ResourceOwner owner = CurrentResourceOwner;
    ErrorData *volatile error = NULL;
    BeginInternalSubTransaction(NULL);
    MemoryContextSwitchTo(context);
    PG_TRY();
    {
        XactReadOnly = true;
        use_plan(read, use, result);
    }
    PG_CATCH();
    {
        MemoryContextSwitchTo(context);
        error = CopyErrorData();
        FlushErrorState();
    }
    PG_END_TRY();
    roll_back_subtransaction();
    MemoryContextSwitchTo(context);
    CurrentResourceOwner = owner;
    if (error)
        ReThrowError(error);
}

uint64 read_rows(const Read *read)
{
    uint64 rows = 0;
    use_plan_without_effect(read, execute, &rows);
    return rows;
}

bool read_is_volatile(const Read *read)
{
    bool is_volatile = true;
    use_plan_without_effect(read, find_volatility, &is_volatile);
    return is_volatile;
}
