#include "scan.h"

#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/memutils.h"

/* Entering a call costs microseconds, so we take rows from it in batches. */
enum {
    BATCH_VALUES = 4096, /* more than a row can have */
    BATCH_BYTES = 64 * 1024
};

typedef struct SamplerScan {
    CustomScanState base;
    SetExprState *function;
    TupleMaker *maker;

    /* Once the first row is needed, either the call stays open or its rows are stored. */
    Call *call;
    SmoteResult *result;
    Tuplestorestate *store;
    TupleTableSlot *stored_row;

    MemoryContext batch_context;
    Datum datums[BATCH_VALUES];
    bool nulls[BATCH_VALUES];
    int count, taken; /* rows */
} SamplerScan;

static const CustomExecMethods EXECUTOR_METHODS;

static const CustomScan *plan_of(const SamplerScan *scan)
{
    return (const CustomScan *)scan->base.ss.ps.plan;
}

static void begin_scan(CustomScanState *node, EState *state, int flags)
{
    SamplerScan *scan = (SamplerScan *)node;
    /* This checks the privilege to execute it. */
    scan->function = ExecInitFunctionResultSet(linitial(plan_of(scan)->custom_exprs),
                                               node->ss.ps.ps_ExprContext, &node->ss.ps);
    scan->function->fcinfo->context = (Node *)scan;
    scan->maker = tuple_maker(node->ss.ss_ScanTupleSlot->tts_tupleDescriptor);
    scan->batch_context =
        AllocSetContextCreate(state->es_query_cxt, "smote rows", ALLOCSET_DEFAULT_SIZES);
}

bool scan_is_calling(FunctionCallInfo fcinfo)
{
    return fcinfo->context && IsA(fcinfo->context, CustomScanState) &&
           ((CustomScanState *)fcinfo->context)->methods == &EXECUTOR_METHODS;
}

static void store_all_rows(SamplerScan *scan, SmoteResult *result)
{
    EState *state = scan->base.ss.ps.state;
    MemoryContext own = MemoryContextSwitchTo(state->es_query_cxt);
    scan->store = tuplestore_begin_heap(false, false, work_mem);
    scan->stored_row = ExecInitExtraTupleSlot(state, scan->maker->descriptor, &TTSOpsMinimalTuple);
    MemoryContextSwitchTo(own);
    tuples_store(scan->maker, result, scan->store);
}

bool scan_take_rows(FunctionCallInfo fcinfo, Call *call, const TupleMaker *all_columns,
                    SmoteResult *result)
{
    SamplerScan *scan = (SamplerScan *)fcinfo->context;
    fcinfo->isnull = true;
    result->unread_fields = UINT32_MAX;
    for (int i = 0; i < scan->maker->descriptor->natts; i++) {
        const TargetEntry *target = list_nth(plan_of(scan)->custom_scan_tlist, i);
        const Var *column = castNode(Var, target->expr);
        require_column(all_columns->descriptor, column->varattno, column->vartype,
                       column->vartypmod);
        Origin origin = scan->maker->origins[i] = all_columns->origins[column->varattno - 1];
        if (!origin.codec)
            result->unread_fields &= ~(1U << origin.place);
    }
    if (!call_may_stay_open(call)) {
        store_all_rows(scan, result);
        return false;
    }
    scan->call = call;
    scan->result = result;
    return true;
}

static void call_function(SamplerScan *scan)
{
    PlanState *node = &scan->base.ss.ps;
    MemoryContext caller = MemoryContextSwitchTo(node->state->es_query_cxt);
    ExecMakeFunctionResultSet(scan->function, node->ps_ExprContext, scan->batch_context,
                              &(bool){false}, &(ExprDoneCond){ExprSingleResult});
    MemoryContextSwitchTo(caller);
    if (!scan->call && !scan->store)
        elog(ERROR, "a function with smote's planner support is not one of its samplers");
}

static void fill_batch(Call *call, void *argument)
{
    SamplerScan *scan = argument;
    MemoryContextReset(scan->batch_context);
    scan->count = scan->taken = 0;
    int width = scan->maker->descriptor->natts;
    while (scan->count < BATCH_VALUES / Max(width, 1) &&
           MemoryContextMemAllocated(scan->batch_context, false) <= BATCH_BYTES) {
        const SmoteValue *row = scan->result->next(scan->result);
        if (!row)
            break;
        int first = scan->count++ * width;
        MemoryContext own = MemoryContextSwitchTo(scan->batch_context);
        tuple_fill(scan->maker, row, &scan->datums[first], &scan->nulls[first]);
        MemoryContextSwitchTo(own);
    }
}

static TupleTableSlot *next_row(ScanState *node)
{
    SamplerScan *scan = (SamplerScan *)node;
    TupleTableSlot *slot = ExecClearTuple(node->ss_ScanTupleSlot);
    if (!scan->call && !scan->store)
        call_function(scan);
    if (scan->store)
        return tuplestore_gettupleslot(scan->store, true, false, scan->stored_row)
                   ? ExecCopySlot(slot, scan->stored_row)
                   : slot;
    if (scan->taken == scan->count)
        call_enter(scan->call, fill_batch, scan);
    if (scan->count == 0)
        return slot;
    int width = scan->maker->descriptor->natts, first = scan->taken++ * width;
    memcpy(slot->tts_values, &scan->datums[first], width * sizeof(Datum));
    memcpy(slot->tts_isnull, &scan->nulls[first], width * sizeof(bool));
    return ExecStoreVirtualTuple(slot);
}

/*
 * When a concurrent update makes the executor check a row again (EvalPlanQual), it asks a scan that
 * has no relation to fill the slot here. A function scan would just run, so we do.
 */
static bool recheck(ScanState *node, TupleTableSlot *slot)
{
    return !TTS_EMPTY(next_row(node));
}

static TupleTableSlot *execute_scan(CustomScanState *node)
{
    return ExecScan(&node->ss, next_row, recheck);
}

/* As a function scan does, gives the same rows again without reading the source again. */
static void restart_scan(CustomScanState *node)
{
    SamplerScan *scan = (SamplerScan *)node;
    ExecScanReScan(&node->ss);
    scan->count = scan->taken = 0;
    if (scan->call)
        scan->result->position = 0;
    if (scan->store)
        tuplestore_rescan(scan->store);
}

static void end_scan(CustomScanState *node)
{
    SamplerScan *scan = (SamplerScan *)node;
    if (scan->call)
        call_end(scan->call);
    if (scan->store)
        tuplestore_end(scan->store);
}

static const CustomExecMethods EXECUTOR_METHODS = {
    .CustomName = "smote",
    .BeginCustomScan = begin_scan,
    .ExecCustomScan = execute_scan,
    .ReScanCustomScan = restart_scan,
    .EndCustomScan = end_scan,
};

static Node *create_state(CustomScan *plan)
{
    SamplerScan *scan = (SamplerScan *)newNode(sizeof *scan, T_CustomScanState);
    scan->base.methods = &EXECUTOR_METHODS;
    return (Node *)scan;
}

const CustomScanMethods SCAN_METHODS = {.CustomName = "smote",
                                        .CreateCustomScanState = create_state};
