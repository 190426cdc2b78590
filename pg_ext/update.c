/*
 * The update script's one step in C. A stored query that says
 *
 *     FROM smote_compare(...) WITH ORDINALITY AS c (method, ..., n)
 *
 * still runs once the function has more columns. But it is dumped with the same list of names, so
 * after a restore `n` would be the first new column. The same goes for ROWS FROM. Such a call is
 * therefore wrapped in a subquery that selects just the columns that it had.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "funcapi.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "parser/parse_relation.h"
#include "rewrite/rewriteManip.h"
#include "utils/builtins.h"

/* Gives each function the columns that it has gained. Returns the new places of the old ones. */
static List *add_new_columns(RangeTblEntry *entry)
{
    List *places = NIL;
    int width = 0;
    for (int i = 0; i < list_length(entry->functions); i++) {
        RangeTblFunction *function = list_nth(entry->functions, i);
        for (int j = 0; j < function->funccolcount; j++)
            places = lappend_int(places, width++);
        TupleDesc columns = exprType(function->funcexpr) == RECORDOID
                                ? get_expr_result_tupdesc(function->funcexpr, true)
                                : NULL;
        while (columns && function->funccolcount < columns->natts) {
            char *name = NameStr(TupleDescAttr(columns, function->funccolcount++)->attname);
            entry->eref->colnames =
                list_insert_nth(entry->eref->colnames, width++, makeString(name));
        }
    }
    return entry->funcordinality ? lappend_int(places, width) : places;
}

static Query *select_columns(RangeTblEntry *entry, const List *places, const List *names)
{
    RangeTblRef *reference = makeNode(RangeTblRef);
    reference->rtindex = 1;
    Query *query = makeNode(Query);
    query->commandType = CMD_SELECT;
    query->canSetTag = true;
    query->rtable = list_make1(entry);
    query->jointree = makeFromExpr(list_make1(reference), NULL);
    query->hasSubLinks = checkExprHasSubLink((Node *)entry->functions);
    List *columns = NIL;
    expandRTE(entry, reference->rtindex, 0,
#if PG_VERSION_NUM >= 180000
              VAR_RETURNING_DEFAULT,
#endif
              -1, true, NULL, &columns);
    for (int i = 0; i < list_length(places); i++) {
        TargetEntry *target =
            makeTargetEntry(list_nth(columns, list_nth_int(places, i)), (AttrNumber)(i + 1),
                            strVal(list_nth(names, i)), false);
        query->targetList = lappend(query->targetList, target);
    }
    return query;
}

static void wrap_if_moved(RangeTblEntry *entry)
{
    RangeTblEntry *inner = copyObjectImpl(entry);
    List *places = add_new_columns(inner);
    if (llast_int(places) == list_length(places) - 1)
        return;
    inner->alias = NULL;
    inner->lateral = false;
    IncrementVarSublevelsUp((Node *)inner->functions, 1, 0);
    entry->rtekind = RTE_SUBQUERY;
    entry->subquery = select_columns(inner, places, entry->eref->colnames);
    entry->alias = entry->eref;
    entry->functions = NIL;
    entry->funcordinality = false;
}

static bool visit(Node *node, void *context)
{
    if (node && IsA(node, Query))
        return query_tree_walker((Query *)node, visit, context, QTW_EXAMINE_RTES_AFTER);
    if (!node || !IsA(node, RangeTblEntry))
        return expression_tree_walker(node, visit, context);
    RangeTblEntry *entry = (RangeTblEntry *)node;
    if (entry->rtekind == RTE_FUNCTION && entry->eref->colnames != NIL)
        wrap_if_moved(entry);
    return false;
}

PG_FUNCTION_INFO_V1(smote_keep_columns);
Datum smote_keep_columns(PG_FUNCTION_ARGS)
{
    Node *tree = stringToNode(text_to_cstring(PG_GETARG_TEXT_PP(0)));
    visit(tree, NULL);
    PG_RETURN_TEXT_P(cstring_to_text(nodeToString(tree)));
}
