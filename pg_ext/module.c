/*
 * The entry points. Every SQL function is one of these three, and finds itself in the catalogue by
 * its name; they differ in how the source is given. Arguments and result columns are matched by
 * name too, so the library also serves an earlier release's declarations.
 *
 *     SELECT * FROM smote('train', 'label', k => 5);
 *     SELECT * FROM smote('train'::regclass, 'label', k => 5);
 *     SELECT * FROM smote(NULL::train, 'label', k => 5);
 */
#include "source.h"

#include "access/htup_details.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "existing.h"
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
    DefineCustomIntVariable("smote.memory_limit",
                            "Sets the memory that a connection's calls may use together.",
                            "0 means a quarter of the machine's.", &smote_memory_limit_kb, 0, 0,
                            MAX_KILOBYTES, PGC_SUSET, GUC_UNIT_KB, NULL, NULL, NULL);
#if PG_VERSION_NUM >= 150000
    MarkGUCPrefixReserved("smote");
#else
    EmitWarningsOnPlaceholders("smote");
#endif
    planner_install();
    existing_install_hook();
}

typedef struct Invocation {
    FunctionCallInfo fcinfo;
    Oid row_type_relation; /* the source, if it is given as a row type */
    MemoryContext caller;
    Datum scalar;
    bool streams; /* a scan has taken the call over */
} Invocation;

/* The lock keeps the name its own. */
static SmoteValue name_of_relation(Oid relation)
{
    LockRelationOid(relation, AccessShareLock);
    return smote_string(relation_sql(relation));
}

static SmoteValue argument_value(Oid type, Datum datum)
{
    switch (type) {
    case INT8OID:
        return smote_integer(DatumGetInt64(datum));
    case FLOAT8OID:
        return smote_real(DatumGetFloat8(datum));
    case REGCLASSOID:
        return name_of_relation(DatumGetObjectId(datum));
    default: /* text and jsonb */
        return smote_string(type == TEXTOID
                                ? TextDatumGetCString(datum)
                                : DatumGetCString(DirectFunctionCall1(jsonb_out, datum)));
    }
}

static _Noreturn void report_mismatch(const char *what, const char *name)
{
    ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("smote's library has no %s \"%s\"", what, name),
            errhint("Install a release no older than the database's extension, and do not rename "
                    "its functions."));
}

static SmoteArguments read_arguments(Call *call, const Invocation *invocation)
{
    FunctionCallInfo fcinfo = invocation->fcinfo;
    HeapTuple declaration = SearchSysCacheCopy1(PROCOID, ObjectIdGetDatum(fcinfo->flinfo->fn_oid));
    if (!HeapTupleIsValid(declaration))
        elog(ERROR, "cache lookup failed for function %u", fcinfo->flinfo->fn_oid);
    const char *name = NameStr(((Form_pg_proc)GETSTRUCT(declaration))->proname);
    SmoteArguments arguments = {.function = smote_find_function(name)};
    if (!arguments.function)
        report_mismatch("function", name);

    Oid *types;
    char **names, *modes;
    get_func_arg_info(declaration, &types, &names, &modes);
    for (int i = 0; i < PG_NARGS(); i++) {
        if (types[i] == ANYELEMENTOID)
            smote_name_argument(call->job, &arguments, names[i],
                                name_of_relation(invocation->row_type_relation));
        else if (!PG_ARGISNULL(i))
            smote_name_argument(call->job, &arguments, names[i],
                                argument_value(types[i], PG_GETARG_DATUM(i)));
    }
    return arguments;
}

static TupleMaker *maker_of_fields(FunctionCallInfo fcinfo, const SmoteField *fields)
{
    TupleDesc declared = NULL;
    if (get_call_result_type(fcinfo, NULL, &declared) != TYPEFUNC_COMPOSITE)
        elog(ERROR, "return type must be a row type");
    TupleMaker *maker = tuple_maker(declared);
    for (int i = 0; i < declared->natts; i++) {
        Form_pg_attribute column = TupleDescAttr(declared, i);
        int place = 0;
        while (fields[place].name && namestrcmp(&column->attname, fields[place].name) != 0)
            place++;
        if (!fields[place].name || field_type(fields[place].type) != column->atttypid)
            report_mismatch("result column", NameStr(column->attname));
        maker->origins[i] = (Origin){place, .type = fields[place].type};
    }
    return maker;
}

static TupleMaker *maker_of_columns(Source *source)
{
    TupleMaker *maker = tuple_maker(source->descriptor);
    for (int i = 0; i < (int)source->base.column_count; i++)
        maker->origins[source->attributes[i]] = (Origin){i, .codec = &source->codecs[i]};
    return maker;
}

/* The executor compares our descriptor with the one that it expects, but not their typmods. */
static void store_rows(FunctionCallInfo fcinfo, TupleMaker *maker, SmoteResult *result)
{
    ReturnSetInfo *set = (ReturnSetInfo *)fcinfo->resultinfo;
    if (!set || !IsA(set, ReturnSetInfo) || !(set->allowedModes & SFRM_Materialize))
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("set-valued function called in context that cannot accept a set"));
    for (int i = 0; set->expectedDesc && i < set->expectedDesc->natts; i++) {
        Form_pg_attribute expected = TupleDescAttr(set->expectedDesc, i);
        if (!expected->attisdropped)
            require_column(maker->descriptor, i + 1, expected->atttypid, expected->atttypmod);
    }
    MemoryContext own = MemoryContextSwitchTo(set->econtext->ecxt_per_query_memory);
    set->returnMode = SFRM_Materialize;
    set->setDesc = CreateTupleDescCopy(maker->descriptor);
    set->setResult =
        tuplestore_begin_heap((set->allowedModes & SFRM_Materialize_Random) != 0, false, work_mem);
    MemoryContextSwitchTo(own);
    tuples_store(maker, result, set->setResult);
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
    FunctionCallInfo fcinfo = invocation->fcinfo;
    SmoteArguments arguments = read_arguments(call, invocation);
    const SmoteFunction *function = arguments.function;
    bool gives_columns = OidIsValid(invocation->row_type_relation);
    SmoteResult *result =
        smote_run(call->job, &arguments, gives_columns ? SMOTE_FORM_COLUMNS : SMOTE_FORM_FIELDS);
    if (function->shape == SMOTE_SCALAR || function->shape == SMOTE_WRITER) {
        give_scalar(invocation, function, *result->next(result));
        return;
    }
    TupleMaker *maker = gives_columns ? maker_of_columns((Source *)result->source)
                                      : maker_of_fields(fcinfo, function->fields);
    if (scan_is_calling(fcinfo))
        invocation->streams = scan_take_rows(fcinfo, call, maker, result);
    else
        store_rows(fcinfo, maker, result);
}

static Datum invoke(FunctionCallInfo fcinfo, Oid row_type_relation)
{
    Invocation invocation = {fcinfo, row_type_relation, .caller = CurrentMemoryContext};
    Call *call = call_begin();
    call_enter(call, run, &invocation);
    if (!invocation.streams)
        call_end(call);
    return invocation.scalar;
}

PG_FUNCTION_INFO_V1(smote_by_name);
Datum smote_by_name(PG_FUNCTION_ARGS)
{
    return invoke(fcinfo, InvalidOid);
}

PG_FUNCTION_INFO_V1(smote_by_regclass);
Datum smote_by_regclass(PG_FUNCTION_ARGS)
{
    return invoke(fcinfo, InvalidOid);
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
    return invoke(fcinfo, relation);
}
