#include "expressions.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "access/transam.h"
#include "catalog/pg_constraint.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "parser/parse_coerce.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/syscache.h"

/* These are stable rather than immutable only because they read the clock or the time zone. */
static bool handles_times(Oid function)
{
    Oid *types;
    int count;
    get_func_signature(function, &types, &count);
    bool has_time = function == F_NOW;
    for (int i = 0; i < count; i++)
        has_time |= TypeCategory(types[i]) == TYPCATEGORY_DATETIME;
    return has_time && func_volatile(function) == PROVOLATILE_STABLE;
}

/* Other built-in functions can run any SQL, as query_to_xml() does. */
static bool is_unsafe_function(Oid function, void *trusted_owner)
{
    if (function == F_SATISFIES_HASH_PARTITION) /* it simplifies a table's partition key */
        return true;
    if (function < FirstNormalObjectId)
        return func_volatile(function) != PROVOLATILE_IMMUTABLE && !handles_times(function);
    HeapTuple tuple = SearchSysCacheCopy1(PROCOID, ObjectIdGetDatum(function));
    return !tuple || ((Form_pg_proc)GETSTRUCT(tuple))->proowner != *(Oid *)trusted_owner;
}

/*
 * Lists what is safe, since some nodes run code that they do not name: a cast to a domain runs its
 * checks, and the planner may replace a user's operator by its negator.
 */
static bool is_unsafe(Node *node, void *trusted_owner)
{
    if (!node)
        return false;
    switch (nodeTag(node)) {
    case T_OpExpr:
    case T_DistinctExpr:
    case T_NullIfExpr:
        if (((OpExpr *)node)->opno >= FirstNormalObjectId)
            return true;
        break;
    case T_ScalarArrayOpExpr:
        if (((ScalarArrayOpExpr *)node)->opno >= FirstNormalObjectId)
            return true;
        break;
    case T_Var: /* not a whole row or a system column */
        return ((Var *)node)->varattno <= 0;
    case T_ArrayCoerceExpr:
    case T_ArrayExpr:
    case T_BooleanTest:
    case T_BoolExpr:
    case T_CaseExpr:
    case T_CaseTestExpr:
    case T_CoalesceExpr:
    case T_CoerceToDomainValue:
    case T_CoerceViaIO:
    case T_CollateExpr:
    case T_Const:
    case T_FuncExpr:
    case T_List:
    case T_MinMaxExpr:
    case T_NamedArgExpr:
    case T_NullTest:
    case T_RelabelType:
    case T_SQLValueFunction:
    case T_SubscriptingRef:
        break;
    default:
        return true;
    }
    return check_functions_in_node(node, is_unsafe_function, trusted_owner) ||
           expression_tree_walker(node, is_unsafe, trusted_owner);
}

bool expression_is_built_in(Node *expression)
{
    return !is_unsafe(expression, &(Oid){InvalidOid});
}

/* Gives NULL for any other type. */
static Form_pg_type find_domain(Oid type)
{
    if (get_typtype(type) != TYPTYPE_DOMAIN)
        return NULL;
    return (Form_pg_type)GETSTRUCT(SearchSysCacheCopy1(TYPEOID, ObjectIdGetDatum(type)));
}

bool domain_forbids_null(Oid type)
{
    Form_pg_type domain = find_domain(type);
    return domain && (domain->typnotnull || domain_forbids_null(domain->typbasetype));
}

/* The type cache has these too, but it plans them, which calls functions of constants. */
List *domain_checks(Oid type)
{
    Form_pg_type domain = find_domain(type);
    if (!domain)
        return NIL;
    List *checks = domain_checks(domain->typbasetype);
    ScanKeyData key;
    ScanKeyInit(&key, Anum_pg_constraint_contypid, BTEqualStrategyNumber, F_OIDEQ,
                ObjectIdGetDatum(type));
    Relation catalog = table_open(ConstraintRelationId, AccessShareLock);
    SysScanDesc scan = systable_beginscan(catalog, ConstraintTypidIndexId, true, NULL, 1, &key);
    for (HeapTuple tuple; (tuple = systable_getnext(scan));) {
        bool is_null;
        Datum check =
            heap_getattr(tuple, Anum_pg_constraint_conbin, RelationGetDescr(catalog), &is_null);
        if (!is_null)
            checks = lappend(checks, stringToNode(TextDatumGetCString(check)));
    }
    systable_endscan(scan);
    table_close(catalog, AccessShareLock);
    return checks;
}

bool domain_is_safe(Oid type)
{
    return !is_unsafe((Node *)domain_checks(type), &(Oid){GetUserId()});
}
