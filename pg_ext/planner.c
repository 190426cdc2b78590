#include "scan.h"

#include "funcapi.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "optimizer/paths.h"
#include "optimizer/restrictinfo.h"
#include "optimizer/tlist.h"
#include "utils/lsyscache.h"

static set_rel_pathlist_hook_type next_hook;

/* Marks the samplers. Calling it also loads this library in time to plan a session's first. */
PG_FUNCTION_INFO_V1(smote_planner_support);
Datum smote_planner_support(PG_FUNCTION_ARGS)
{
    PG_RETURN_POINTER(NULL);
}

static Node *function_of(const RangeTblEntry *entry)
{
    return linitial_node(RangeTblFunction, entry->functions)->funcexpr;
}

static bool is_sampler(const Node *call)
{
    Oid support = IsA(call, FuncExpr) ? get_func_support(((FuncExpr *)call)->funcid) : InvalidOid;
    FmgrInfo found = {0};
    if (OidIsValid(support))
        fmgr_info(support, &found);
    return found.fn_addr == smote_planner_support;
}

static List *columns_used(const RelOptInfo *relation)
{
    List *tests = extract_actual_clauses(relation->baserestrictinfo, false);
    return pull_var_clause((Node *)list_make2(relation->reltarget->exprs, tests),
                           PVC_RECURSE_PLACEHOLDERS);
}

static bool uses_whole_row(const RelOptInfo *relation)
{
    List *columns = columns_used(relation);
    for (int i = 0; i < list_length(columns); i++)
        if (list_nth_node(Var, columns, i)->varattno <= 0)
            return true;
    return false;
}

/* A call alone, whose arguments are the same for every rescan. */
static bool can_stream(const RelOptInfo *relation, const RangeTblEntry *entry)
{
    return entry->rtekind == RTE_FUNCTION && list_length(entry->functions) == 1 &&
           !entry->funcordinality && is_sampler(function_of(entry)) &&
           bms_is_empty(relation->lateral_relids) && !contain_subplans(function_of(entry)) &&
           bms_is_empty(pull_paramids((Expr *)function_of(entry))) && !uses_whole_row(relation);
}

/*
 * A call on a row type returns the table's columns as they are now, and a function scan would not
 * notice a changed length or precision. So plan again whenever the table changes, and compare.
 */
static void check_row_type(PlannerInfo *root, const RelOptInfo *relation,
                           const RangeTblEntry *entry)
{
    int first = 1;
    for (int i = 0; i < list_length(entry->functions); i++) {
        const RangeTblFunction *function = list_nth(entry->functions, i);
        Oid table = get_typ_typrelid(exprType(function->funcexpr));
        if (OidIsValid(table) && is_sampler(function->funcexpr)) {
            root->glob->relationOids = lappend_oid(root->glob->relationOids, table);
            TupleDesc descriptor = get_expr_result_tupdesc(function->funcexpr, false);
            List *columns = columns_used(relation);
            for (int j = 0; j < list_length(columns); j++) {
                const Var *column = list_nth(columns, j);
                int number = column->varattno - first + 1;
                if ((Index)column->varno == relation->relid && number > 0 &&
                    number <= function->funccolcount)
                    require_column(descriptor, number, column->vartype, column->vartypmod);
            }
        }
        first += function->funccolcount;
    }
}

static Plan *make_plan(PlannerInfo *root, RelOptInfo *relation, CustomPath *path, List *targets,
                       List *clauses, List *children)
{
    CustomScan *scan = makeNode(CustomScan);
    scan->scan.plan.targetlist = targets;
    scan->scan.plan.qual = extract_actual_clauses(clauses, false);
    scan->custom_scan_tlist = add_to_flat_tlist(NIL, columns_used(relation));
    scan->custom_exprs = list_make1(function_of(root->simple_rte_array[relation->relid]));
    scan->methods = &SCAN_METHODS;
    return &scan->scan.plan;
}

static void offer_path(PlannerInfo *root, RelOptInfo *relation, Index index, RangeTblEntry *entry)
{
    static const CustomPathMethods METHODS = {.CustomName = "smote", .PlanCustomPath = make_plan};
    if (next_hook)
        next_hook(root, relation, index, entry);
    check_row_type(root, relation, entry);
    if (!can_stream(relation, entry))
        return;
    const Path *usual = linitial(relation->pathlist);
    if (usual->pathtype != T_FunctionScan) /* it is known to be empty */
        return;
    CustomPath *path = makeNode(CustomPath);
    path->path = *usual;
    path->path.type = T_CustomPath;
    path->path.pathtype = T_CustomScan;
    path->methods = &METHODS;
    relation->pathlist = list_make1(path);
}

void planner_install(void)
{
    RegisterCustomScanMethods(&SCAN_METHODS);
    next_hook = set_rel_pathlist_hook;
    set_rel_pathlist_hook = offer_path;
}
