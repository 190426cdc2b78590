/*
 * The entry points. Every SQL function is one of these three, and finds itself in the catalogue by
 * its name; they differ in how the source is given.
 *
 *     SELECT * FROM smote('train', 'label', k => 5);
 *     SELECT * FROM smote('train'::regclass, 'label', k => 5);
 *     SELECT * FROM smote(NULL::train, 'label', k => 5);
 */
#include "source.h"

#include "funcapi.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/tuplestore.h"

#include "into.h"
#include "scan.h"
#include "tuples.h"

PG_MODULE_MAGIC;

int smote_threads, smote_memory_limit_kb;

void _PG_init(void);

void _PG_init(void)
{
    DefineCustomIntVariable(
        "smote.threads", "Sets the number of threads that one call may use.",
        "0 means the available cores, up to max_parallel_workers_per_gather + 1.", &smote_threads,
        0, 0, SMOTE_MAX_THREADS, PGC_SUSET, 0, NULL, NULL, NULL);
    DefineCustomIntVariable("smote.memory_limit", "Sets the memory that one call may use.",
                            "0 means half of the machine's.", &smote_memory_limit_kb, 0, 0,
                            MAX_KILOBYTES, PGC_SUSET, GUC_UNIT_KB, NULL, NULL, NULL);
#if PG_VERSION_NUM >= 150000
    MarkGUCPrefixReserved("smote");
#else
    EmitWarningsOnPlaceholders("smote");
#endif
    planner_install();
}

typedef struct Invocation {
    FunctionCallInfo fcinfo;
    Oid relation; /* the source, if it is not given as text */
    SmoteForm form;
    MemoryContext caller;
    Datum scalar;
} Invocation;

static SmoteValue argument_value(const SmoteParameter *parameter, Datum datum)
{
    switch (parameter->type) {
    case SMOTE_TAKES_INTEGER:
    case SMOTE_TAKES_SEED:
        return smote_integer(DatumGetInt64(datum));
    case SMOTE_TAKES_REAL:
        return smote_real(DatumGetFloat8(datum));
    default:
        return smote_string(TextDatumGetCString(datum));
    }
}

static SmoteArguments read_arguments(Call *call, const Invocation *invocation)
{
    FunctionCallInfo fcinfo = invocation->fcinfo;
    const char *name = get_func_name(fcinfo->flinfo->fn_oid);
    SmoteArguments arguments = {.function = name ? smote_find_function(name) : NULL};
    if (!arguments.function || smote_parameter_count(arguments.function) != (size_t)PG_NARGS())
        ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                errmsg("function %s() does not match smote's library", name ? name : "unknown"),
                errhint("Run ALTER EXTENSION smote UPDATE, and do not rename its functions."));
    for (int i = 0; i < PG_NARGS(); i++) {
        if (i == 0 && OidIsValid(invocation->relation))
            smote_give_argument(call->job, &arguments, 0,
                                smote_string(relation_sql(invocation->relation)));
        else if (!PG_ARGISNULL(i))
            smote_give_argument(
                call->job, &arguments, (size_t)i,
                argument_value(arguments.function->parameters[i], PG_GETARG_DATUM(i)));
    }
    return arguments;
}

static TupleDesc fields_descriptor(const SmoteField *fields)
{
    TupleDesc descriptor = CreateTemplateTupleDesc((int)smote_field_count(fields));
    for (int i = 0; i < descriptor->natts; i++)
        TupleDescInitEntry(descriptor, (AttrNumber)(i + 1), fields[i].name,
                           field_type(fields[i].type), -1, 0);
    return descriptor;
}

/* The executor checks the descriptor that we give it against the one that it expects. */
static void store_rows(const Invocation *invocation, const SmoteFunction *function,
                       SmoteResult *result)
{
    ReturnSetInfo *set = (ReturnSetInfo *)invocation->fcinfo->resultinfo;
    if (!set || !IsA(set, ReturnSetInfo) || !(set->allowedModes & SFRM_Materialize))
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("%s() returns rows, which this context cannot accept", function->name));
    Source *source = invocation->form == SMOTE_FORM_COLUMNS ? (Source *)result->source : NULL;

    MemoryContext own = MemoryContextSwitchTo(set->econtext->ecxt_per_query_memory);
    TupleDesc descriptor =
        source ? CreateTupleDescCopy(source->descriptor) : fields_descriptor(function->fields);
    set->returnMode = SFRM_Materialize;
    set->setDesc = descriptor;
    set->setResult =
        tuplestore_begin_heap((set->allowedModes & SFRM_Materialize_Random) != 0, false, work_mem);
    MemoryContextSwitchTo(own);

    TupleMaker *maker = tuple_maker(descriptor);
    for (int i = 0; source && i < (int)source->base.column_count; i++)
        maker->origins[source->attributes[i]] = (Origin){i, .codec = &source->codecs[i]};
    for (int i = 0; !source && i < descriptor->natts; i++)
        maker->origins[i] = (Origin){i, .type = function->fields[i].type};
    MemoryContext row_context = AllocSetContextCreate(own, "smote row", ALLOCSET_DEFAULT_SIZES);
    for (const SmoteValue *row; (row = result->next(result));) {
        MemoryContextSwitchTo(row_context);
        tuplestore_puttuple(set->setResult, tuple_make(maker, row));
        MemoryContextSwitchTo(own);
        MemoryContextReset(row_context);
    }
}

static void give_scalar(Invocation *invocation, const SmoteFunction *function, SmoteValue value)
{
    MemoryContextSwitchTo(invocation->caller);
    invocation->fcinfo->isnull = value.type == SMOTE_NULL;
    if (value.type != SMOTE_NULL)
        invocation->scalar = field_datum(function->fields->type, value);
}

static void run(Call *call, void *argument)
{
    Invocation *invocation = argument;
    SmoteArguments arguments = read_arguments(call, invocation);
    const SmoteFunction *function = arguments.function;
    call->gives_columns = invocation->form == SMOTE_FORM_COLUMNS || function->shape == SMOTE_WRITER;
    if (function->shape == SMOTE_WRITER) {
        give_scalar(invocation, function, smote_integer(into_run(call, &arguments)));
        return;
    }
    SmoteResult *result = smote_run(call->job, &arguments, invocation->form);
    if (scan_is_calling(invocation->fcinfo))
        scan_adopt(invocation->fcinfo, call, result,
                   invocation->form == SMOTE_FORM_FIELDS ? function->fields : NULL);
    else if (function->shape == SMOTE_SAMPLER || function->shape == SMOTE_REPORT)
        store_rows(invocation, function, result);
    else
        give_scalar(invocation, function, *result->next(result));
}

static Datum invoke(FunctionCallInfo fcinfo, Oid relation, SmoteForm form)
{
    if (OidIsValid(relation)) /* so that its name stays its own */
        LockRelationOid(relation, AccessShareLock);
    Invocation invocation = {fcinfo, relation, form, CurrentMemoryContext, (Datum)0};
    Call *call = call_begin();
    call_enter(call, run, &invocation);
    if (!scan_is_calling(fcinfo))
        call_end(call);
    return invocation.scalar;
}

PG_FUNCTION_INFO_V1(smote_by_name);
Datum smote_by_name(PG_FUNCTION_ARGS)
{
    return invoke(fcinfo, InvalidOid, SMOTE_FORM_FIELDS);
}

PG_FUNCTION_INFO_V1(smote_by_regclass);
Datum smote_by_regclass(PG_FUNCTION_ARGS)
{
    if (PG_ARGISNULL(0) || !OidIsValid(PG_GETARG_OID(0)))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("source is missing or NULL"), errhint("Name a table or a view."));
    return invoke(fcinfo, PG_GETARG_OID(0), SMOTE_FORM_FIELDS);
}

PG_FUNCTION_INFO_V1(smote_by_row_type);
Datum smote_by_row_type(PG_FUNCTION_ARGS)
{
    Oid type = get_fn_expr_argtype(fcinfo->flinfo, 0), relation = get_typ_typrelid(type);
    if (!OidIsValid(relation))
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
                errmsg("source is of type %s, which is not the row type of a table",
                       format_type_be(type)),
                errhint("Pass the table's name as text, or NULL::the_table for its own columns."));
    return invoke(fcinfo, relation, SMOTE_FORM_COLUMNS);
}
