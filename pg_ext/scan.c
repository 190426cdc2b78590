#include "scan.h"

#include "executor/executor.h"
#include "utils/memutils.h"

#include "source.h"
#include "tuples.h"

/* Entering a call costs microseconds, so we take rows from it in batches. */
enum {
    BATCH_ROWS = 1024,
    BATCH_BYTES = 64 * 1024
};

typedef struct SamplerScan {
    CustomScanState base;
    SetExprState *function;
    TupleMaker *maker;
    TupleTableSlot *slot;

    Call *call; /* NULL until the first row is needed */
    SmoteResult *result;

    MemoryContext batch_context;
    HeapTuple tuples[BATCH_ROWS];
    size_t count, taken;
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
    scan->slot = node->ss.ss_ScanTupleSlot;
    scan->maker = tuple_maker(scan->slot->tts_tupleDescriptor);
    scan->batch_context = tuple_context(state->es_query_cxt, BATCH_BYTES);
    /* Expressions are compiled for the virtual slot. If there are none, tuples can stay whole. */
    PlanState *plan = &node->ss.ps;
    if (plan->plan == state->es_plannedstmt->planTree && !plan->qual && !plan->ps_ProjInfo)
        scan->slot = ExecInitExtraTupleSlot(state, scan->maker->descriptor, &TTSOpsHeapTuple);
}

bool scan_is_calling(FunctionCallInfo fcinfo)
{
    return fcinfo->context && IsA(fcinfo->context, CustomScanState) &&
           ((CustomScanState *)fcinfo->context)->methods == &EXECUTOR_METHODS;
}

/* A prepared plan can outlive the columns that it was made for. */
static Origin find_origin(const Source *source, const SmoteField *fields, const Var *wanted)
{
    size_t count = fields ? smote_field_count(fields) : source->base.column_count;
    for (size_t i = 0; i < count; i++) {
        int attribute = fields ? (int)i : source->attributes[i];
        Oid type = fields ? field_type(fields[i].type) : source->codecs[i].type;
        if (attribute + 1 == wanted->varattno && type == wanted->vartype)
            return fields ? (Origin){(int)i, .type = fields[i].type}
                          : (Origin){(int)i, .codec = &source->codecs[i]};
    }
    ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
            errmsg("the source's columns and the statement's do not match"),
            errdetail("Column %d has been changed or dropped.", wanted->varattno),
            errhint("Run the statement again; if it is prepared, prepare it again."));
}

void scan_adopt(FunctionCallInfo fcinfo, Call *call, SmoteResult *result, const SmoteField *fields)
{
    SamplerScan *scan = (SamplerScan *)fcinfo->context;
    scan->call = call;
    scan->result = result;

    result->unread_fields = UINT32_MAX;
    for (int i = 0; i < scan->maker->descriptor->natts; i++) {
        const TargetEntry *column = list_nth(plan_of(scan)->custom_scan_tlist, i);
        Origin origin = scan->maker->origins[i] =
            find_origin((const Source *)result->source, fields, castNode(Var, column->expr));
        if (fields)
            result->unread_fields &= ~(1U << origin.place);
    }
    fcinfo->isnull = true;
}

static void call_function(SamplerScan *scan)
{
    PlanState *node = &scan->base.ss.ps;
    MemoryContext caller = MemoryContextSwitchTo(node->state->es_query_cxt);
    ExecMakeFunctionResultSet(scan->function, node->ps_ExprContext, scan->batch_context,
                              &(bool){false}, &(ExprDoneCond){ExprSingleResult});
    MemoryContextSwitchTo(caller);
    if (!scan->call)
        elog(ERROR, "a function with smote's planner support is not one of its samplers");
}

static void fill_batch(Call *call, void *argument)
{
    SamplerScan *scan = argument;
    MemoryContextReset(scan->batch_context);
    scan->count = scan->taken = 0;
    for (size_t bytes = 0; scan->count < BATCH_ROWS && bytes < BATCH_BYTES;) {
        const SmoteValue *row = scan->result->next(scan->result);
        if (!row)
            break;
        MemoryContext own = MemoryContextSwitchTo(scan->batch_context);
        HeapTuple tuple = scan->tuples[scan->count++] = tuple_make(scan->maker, row);
        MemoryContextSwitchTo(own);
        bytes += tuple->t_len;
    }
}

static TupleTableSlot *next_row(ScanState *node)
{
    SamplerScan *scan = (SamplerScan *)node;
    TupleTableSlot *slot = ExecClearTuple(scan->slot);
    if (!scan->call)
        call_function(scan);
    if (scan->taken == scan->count)
        call_enter(scan->call, fill_batch, scan);
    if (scan->count == 0)
        return slot;
    HeapTuple tuple = scan->tuples[scan->taken++];
    if (TTS_IS_HEAPTUPLE(slot))
        return ExecStoreHeapTuple(tuple, slot, true); /* or else it would be copied */
    ExecForceStoreHeapTuple(tuple, slot, false);
    return slot;
}

static bool still_holds(ScanState *node, TupleTableSlot *slot)
{
    return true;
}

static TupleTableSlot *execute_scan(CustomScanState *node)
{
    return ExecScan(&node->ss, next_row, still_holds);
}

/* As a function scan does, gives the same rows again without reading the source again. */
static void restart_scan(CustomScanState *node)
{
    SamplerScan *scan = (SamplerScan *)node;
    ExecScanReScan(&node->ss);
    scan->count = scan->taken = 0;
    if (scan->call)
        scan->result->position = 0;
}

static void end_scan(CustomScanState *node)
{
    SamplerScan *scan = (SamplerScan *)node;
    if (scan->call)
        call_end(scan->call);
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
