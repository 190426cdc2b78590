/* What partitioning demands of a new row: that some partition takes it, and that it passes there.
 */
#include "expressions.h"

#include "access/table.h"
#include "catalog/partition.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_partitioned_table.h"
#include "nodes/makefuncs.h"
#include "optimizer/optimizer.h"
#include "partitioning/partbounds.h"
#include "partitioning/partdesc.h"
#include "utils/builtins.h"
#include "utils/partcache.h"
#include "utils/rel.h"
#include "utils/syscache.h"

#if PG_VERSION_NUM < 150000
#define get_qual_from_partbound(parent, bound) get_qual_from_partbound(parent, parent, bound)
#endif

/* Gives NULL if the catalogue has no such row, or no value in it. */
static void *stored_tree(int cache, Oid id, AttrNumber column)
{
    HeapTuple tuple = SearchSysCacheCopy1(cache, ObjectIdGetDatum(id));
    bool is_null = true;
    Datum tree = tuple ? SysCacheGetAttr(cache, tuple, column, &is_null) : (Datum)0;
    return is_null ? NULL : stringToNode(TextDatumGetCString(tree));
}

/*
 * A partition's own bounds. Asking for them simplifies its ancestors' keys, which calls functions
 * of constants. So a key that is unsafe to evaluate stands in for them.
 */
static List *bounds_of(Relation partition)
{
    List *ancestors = get_partition_ancestors(RelationGetRelid(partition));
    for (int i = 0; i < list_length(ancestors); i++) {
        Oid id = list_nth_oid(ancestors, i);
        List *key = stored_tree(PARTRELID, id, Anum_pg_partitioned_table_partexprs);
        if (expression_is_built_in((Node *)key))
            continue;
        Relation ancestor = table_open(id, AccessShareLock);
        key = map_partition_varattnos(key, 1, partition, ancestor);
        table_close(ancestor, NoLock);
        return key;
    }
    List *bounds = RelationGetPartitionQual(partition);
    return bounds != NIL ? list_make1(make_ands_explicit(bounds)) : NIL;
}

/* Joins all lists, and ranges that touch, so that a row is not tested against each partition. */
static List *joined_bounds(PartitionDesc partitions)
{
    List *joined = NIL;
    for (int i = 0; i < partitions->nparts; i++) {
        PartitionBoundSpec *last = joined != NIL ? llast(joined) : NULL;
        PartitionBoundSpec *bound =
            stored_tree(RELOID, partitions->oids[i], Anum_pg_class_relpartbound);
        if (!bound) /* it has just been detached */
            continue;
        if (bound->is_default || bound->strategy == PARTITION_STRATEGY_HASH)
            return NIL;
        if (last && bound->strategy == PARTITION_STRATEGY_LIST)
            last->listdatums = list_concat(last->listdatums, bound->listdatums);
        else if (last && equal(last->upperdatums, bound->lowerdatums))
            last->upperdatums = bound->upperdatums;
        else
            joined = lappend(joined, bound);
    }
    return joined;
}

/* That one of a table's partitions takes the row. Gives no check if every row has a place. */
static List *some_partition_fits(Relation table)
{
    if (table->rd_rel->relkind != RELKIND_PARTITIONED_TABLE)
        return NIL;
    List *bounds = joined_bounds(RelationGetPartitionDesc(table, true)), *tests = NIL;
    for (int i = 0; i < list_length(bounds); i++)
        tests =
            lappend(tests, make_ands_explicit(get_qual_from_partbound(table, list_nth(bounds, i))));
    return list_length(tests) > 1 ? list_make1(make_orclause(tests)) : tests;
}

static bool has_check_named(Relation table, const char *name)
{
    const TupleConstr *declared = RelationGetDescr(table)->constr;
    for (int i = 0; declared && i < declared->num_check; i++)
        if (strcmp(declared->check[i].ccname, name) == 0)
            return true;
    return false;
}

/* Checks that hold in one partition alone, as conditions on any row of the whole table. */
static List *checks_within(Relation partition, Relation whole)
{
    const TupleConstr *declared = RelationGetDescr(partition)->constr;
    List *checks = some_partition_fits(partition), *conditions = NIL;
    for (int i = 0; declared && i < declared->num_check; i++)
        if (!has_check_named(whole, declared->check[i].ccname))
            checks = lappend(checks, stringToNode(declared->check[i].ccbin));
    for (int i = 0; i < list_length(checks); i++) {
        Expr *check = list_nth(checks, i), *bounds = make_ands_explicit(bounds_of(partition));
        /* A check that repeats the bounds is often left over from attaching the partition. */
        if (!expression_is_built_in((Node *)list_make2(check, bounds)) ||
            !predicate_implied_by(list_make1(check), list_make1(bounds), true))
            conditions =
                lappend(conditions, make_orclause(list_make2(make_notclause(bounds), check)));
    }
    return map_partition_varattnos(conditions, 1, whole, partition);
}

List *partition_checks(Relation table)
{
    List *checks = table->rd_rel->relispartition ? bounds_of(table) : NIL;
    if (table->rd_rel->relkind != RELKIND_PARTITIONED_TABLE)
        return checks;
    checks = list_concat(checks, some_partition_fits(table));
    List *family = find_all_inheritors(RelationGetRelid(table), AccessShareLock, NULL);
    for (int i = 1; i < list_length(family); i++) {
        Relation partition = table_open(list_nth_oid(family, i), NoLock);
        checks = list_concat(checks, checks_within(partition, table));
        table_close(partition, NoLock);
    }
    return checks;
}
