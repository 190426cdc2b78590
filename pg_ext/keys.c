/* Which of a source's columns its indexes and foreign keys declare to be keys. */
#include "source.h"

#include "access/htup_details.h"
#include "catalog/pg_index.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "rewrite/rewriteHandler.h"
#include "utils/rel.h"
#include "utils/syscache.h"

static void constrain(SmoteConstraint *constraints, AttrNumber number, SmoteConstraint constraint)
{
    if (number > 0)
        constraints[number - 1] = Max(constraints[number - 1], constraint);
}

/* As an identity, a serial or a random uuid does. */
static bool fills_itself(Relation relation, AttrNumber number)
{
    return contain_volatile_functions(build_column_default(relation, number));
}

/*
 * A partitioned table's primary key must include its partition key, as in (id, created_at). Where
 * one part fills itself, that part tells the rows apart, and the others are ordinary columns.
 */
static void read_primary_key(Relation relation, Form_pg_index index, SmoteConstraint *constraints)
{
    const int16 *parts = index->indkey.values;
    bool has_own_numbers = false;
    for (int i = 0; i < index->indnkeyatts; i++)
        has_own_numbers |= fills_itself(relation, parts[i]);
    for (int i = 0; i < index->indnkeyatts; i++)
        if (!has_own_numbers || fills_itself(relation, parts[i]))
            constrain(constraints, parts[i],
                      index->indnkeyatts == 1 ? SMOTE_PRIMARY_KEY : SMOTE_KEY_PART);
}

/* The one column that an index is on, directly or as in lower(login); or else 0. */
static AttrNumber only_column(HeapTuple tuple)
{
    Form_pg_index index = (Form_pg_index)GETSTRUCT(tuple);
    if (index->indnkeyatts > 1)
        return InvalidAttrNumber;
    if (index->indkey.values[0] != InvalidAttrNumber)
        return index->indkey.values[0];
    Datum stored = SysCacheGetAttr(INDEXRELID, tuple, Anum_pg_index_indexprs, &(bool){false});
    Node *expression = linitial(stringToNode(TextDatumGetCString(stored)));
    List *columns = pull_var_clause(expression, 0);
    return IsA(expression, FuncExpr) && list_length(columns) == 1
               ? linitial_node(Var, columns)->varattno
               : InvalidAttrNumber;
}

SmoteConstraint *source_read_keys(Source *source, Relation relation)
{
    int attributes = RelationGetNumberOfAttributes(relation);
    SmoteConstraint *constraints = palloc0(attributes * sizeof *constraints);
    for (int i = 0; i < attributes; i++)
        if (TupleDescAttr(RelationGetDescr(relation), i)->attidentity)
            constraints[i] = SMOTE_UNIQUE;

    List *indexes = RelationGetIndexList(relation);
    for (int i = 0; i < list_length(indexes); i++) {
        HeapTuple tuple = SearchSysCache1(INDEXRELID, ObjectIdGetDatum(list_nth_oid(indexes, i)));
        if (!HeapTupleIsValid(tuple))
            continue;
        Form_pg_index index = (Form_pg_index)GETSTRUCT(tuple);
        source->indexed = bms_add_member(source->indexed, index->indkey.values[0]);
        if (index->indisprimary)
            read_primary_key(relation, index, constraints);
        else if (index->indisunique && index->indisvalid &&
                 heap_attisnull(tuple, Anum_pg_index_indpred, NULL))
            constrain(constraints, only_column(tuple), SMOTE_UNIQUE);
        ReleaseSysCache(tuple);
    }

    List *foreign_keys = RelationGetFKeyList(relation);
    for (int i = 0; i < list_length(foreign_keys); i++) {
        const ForeignKeyCacheInfo *key = list_nth(foreign_keys, i);
        for (int j = 0; j < key->nkeys; j++)
            constrain(constraints, key->conkey[j], SMOTE_FOREIGN_KEY);
    }
    return constraints;
}
