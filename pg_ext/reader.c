#include "reader.h"

#include "access/xact.h"
#include "executor/spi.h"
#include "executor/tuptable.h"
#include "optimizer/optimizer.h"
#include "parser/parser.h"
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
        matches = TupleDescAttr(descriptor, i)->atttypid == read->codecs[i].type;
    if (!matches)
        ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
                errmsg("the columns of \"%s\" changed during the call", read->source->base.name),
                errhint("Try again."));
}

static bool receiver_take(TupleTableSlot *slot, DestReceiver *self)
{
    const Receiver *receiver = (Receiver *)self;
    const Read *read = receiver->read;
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
static void check_filter_syntax(const char *filter)
{
    const char *trial = psprintf("SELECT CASE WHEN\n%s\nTHEN 1 END", filter);
    if (list_length(raw_parser(trial, RAW_PARSE_DEFAULT)) != 1)
        ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("filter holds several statements"));
}

/* Not planned for parallel workers, which would reorder the rows. */
static SPIPlanPtr prepare(const Read *read, Query **query)
{
    const char *filter = read->source->filter;
    ErrorContextCallback explanation = {error_context_stack, explain_filter, NULL};
    if (filter) {
        error_context_stack = &explanation;
        check_filter_syntax(filter);
    }
    SPIPlanPtr plan = SPI_prepare_cursor(read->sql, OidIsValid(read->parameter_type),
                                         (Oid[]){read->parameter_type}, 0);
    List *statements = plan ? SPI_plan_get_plan_sources(plan) : NIL;
    List *queries =
        list_length(statements) == 1 ? ((CachedPlanSource *)linitial(statements))->query_list : NIL;
    *query = list_length(queries) == 1 ? linitial(queries) : NULL;
    if (!*query || (*query)->commandType != CMD_SELECT || (*query)->hasModifyingCTE)
        ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("filter is not one expression"));
    error_context_stack = explanation.previous;
    return plan;
}

/*
 * Taken once the tables are locked, since an older snapshot finds a rewritten table empty; and
 * after a command increment, so as to see a table that smote_into made earlier in the statement.
 */
static Snapshot call_snapshot(Call *call)
{
    if (!call->snapshot) {
        CommandCounterIncrement();
        call->snapshot = RegisterSnapshotOnOwner(GetTransactionSnapshot(), call->owner);
    }
    return call->snapshot;
}

static void execute(const Read *read)
{
    SPI_connect();
    Query *query;
    SPIPlanPtr plan = prepare(read, &query);
    ParamListInfo parameters = makeParamList(OidIsValid(read->parameter_type));
    if (parameters->numParams > 0)
        parameters->params[0] = (ParamExternData){
            .value = read->parameter, .pflags = PARAM_FLAG_CONST, .ptype = read->parameter_type};
    Receiver receiver = {
        .base = {receiver_take, receiver_start, receiver_end, receiver_end, DestTuplestore},
        .read = read,
        .row_context =
            AllocSetContextCreate(CurrentMemoryContext, "smote row", ALLOCSET_DEFAULT_SIZES)};

    PushActiveSnapshot(call_snapshot(read->source->call));
    int code = SPI_execute_plan_extended(
        plan,
        &(SPIExecuteOptions){.params = parameters, .read_only = true, .dest = &receiver.base});
    if (code < 0)
        elog(ERROR, "could not read the source: %s", SPI_result_code_string(code));
    PopActiveSnapshot();
    SPI_finish();
}

/*
 * A read-only query can still call a function that writes. A read-only subtransaction stops that,
 * and rolling it back undoes what even that allows: temporary tables and settings.
 */
static void execute_without_effect(const Read *read)
{
    MemoryContext context = CurrentMemoryContext;
    ResourceOwner owner = CurrentResourceOwner;
    ErrorData *volatile error = NULL;
    BeginInternalSubTransaction(NULL);
    MemoryContextSwitchTo(context);
    PG_TRY();
    {
        XactReadOnly = true;
        execute(read);
    }
    PG_CATCH();
    {
        MemoryContextSwitchTo(context);
        error = CopyErrorData();
        FlushErrorState();
    }
    PG_END_TRY();
    RollbackAndReleaseCurrentSubTransaction();
    MemoryContextSwitchTo(context);
    CurrentResourceOwner = owner;
    if (error)
        ReThrowError(error);
}

void read_rows(const Read *read)
{
    if (read->source->filter)
        execute_without_effect(read);
    else
        execute(read);
}

bool read_is_volatile(const Read *read)
{
    SPI_connect();
    Query *query;
    prepare(read, &query);
    bool is_volatile = contain_volatile_functions((Node *)query);
    SPI_finish();
    return is_volatile;
}
