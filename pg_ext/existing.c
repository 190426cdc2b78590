#include "existing.h"

#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/heap.h"
#include "catalog/objectaddress.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_sequence.h"
#include "commands/sequence.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "rewrite/rewriteHandler.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "source.h"

enum {
    MAX_KEYS_DRAWN = 10000000 /* a second or two */
};

static ExecutorStart_hook_type next_hook;
static Oid forbidden_table;

static List *with_descendants(Oid table)
{
    return find_all_inheritors(table, AccessShareLock, NULL);
}

bool tables_overlap(Oid a, Oid b)
{
    return list_member_oid(with_descendants(a), b) || list_member_oid(with_descendants(b), a);
}

/* Watching the executor also finds a read inside a function, such as another sampler. */
static void start_executor(QueryDesc *query, int flags)
{
    List *family = OidIsValid(forbidden_table) ? with_descendants(forbidden_table) : NIL;
    List *entries = query->plannedstmt->rtable;
    for (int i = 0; family && i < list_length(entries); i++)
        if (list_member_oid(family, list_nth_node(RangeTblEntry, entries, i)->relid))
            ereport(
                ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg(
                    "the source reads target \"%s\", which can therefore only gain synthetic rows",
                    get_rel_name(forbidden_table)),
                errhint("Choose another target, or give the options "
                        "{\"if_exists\": \"append\", \"emit\": \"synthetic\"}."));
    (next_hook ? next_hook : standard_ExecutorStart)(query, flags);
}

void existing_install_hook(void)
{
    next_hook = ExecutorStart_hook;
    ExecutorStart_hook = start_executor;
}

void existing_allow_reading(void)
{
    forbidden_table = InvalidOid;
}

/* The lock keeps other writers out, and new foreign keys. Readers see the old rows meanwhile. */
static void check_replaceable(Oid table, const char *name)
{
    if (pg_class_aclcheck(table, GetUserId(), ACL_DELETE) != ACLCHECK_OK)
        aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_TABLE, name);
    LockRelationOid(table, ShareRowExclusiveLock);
    List *referencing =
        heap_truncate_find_FKs(find_all_inheritors(table, ShareRowExclusiveLock, NULL));
    if (referencing != NIL)
        ereport(
            ERROR, errcode(ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST),
            errmsg("cannot replace the rows of \"%s\", since a foreign key of \"%s\" references "
                   "them",
                   name, get_rel_name(linitial_oid(referencing))),
            errhint("Choose another target, or drop the foreign key."));
}

/* Whether an append might give the table its own rows again. A filter alone may look at it. */
static bool may_repeat_rows(Oid table, const SmoteTarget *wanted)
{
    Oid source = find_source(wanted->source_name);
    return !wanted->new_rows_only &&
           (get_rel_relkind(source) == RELKIND_VIEW || tables_overlap(table, source));
}

void existing_check(Oid table, const SmoteTarget *wanted)
{
    const char *name = get_rel_name(table);
    char kind = get_rel_relkind(table);
    if (kind != RELKIND_RELATION && kind != RELKIND_PARTITIONED_TABLE)
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
                errmsg("target \"%s\" is not a table", name),
                errhint("Name an ordinary or partitioned table, or one that does not exist yet."));
    if (pg_class_aclcheck(table, GetUserId(), ACL_INSERT) != ACLCHECK_OK &&
        pg_attribute_aclcheck_all(table, GetUserId(), ACL_INSERT, ACLMASK_ANY) != ACLCHECK_OK)
        aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_TABLE, name);
    if (wanted->if_exists == SMOTE_IF_EXISTS_REPLACE)
        check_replaceable(table, name);
    if (wanted->if_exists == SMOTE_IF_EXISTS_REPLACE || may_repeat_rows(table, wanted))
        forbidden_table = table;
}

/* Not TRUNCATE, which skips triggers and policies, and shows older snapshots an empty table. */
void existing_delete_rows(Oid table)
{
    execute_sql(psprintf("DELETE FROM %s", relation_sql(table)), NULL);
}

/* The sequence that a column's default draws on, if there is one. */
static Oid sequence_of(Oid table, const char *column, bool *is_identity)
{
    Relation relation = table_open(table, NoLock);
    Node *value =
        strip_implicit_coercions(build_column_default(relation, get_attnum(table, column)));
    table_close(relation, NoLock);
    *is_identity = value && IsA(value, NextValueExpr);
    if (*is_identity)
        return ((NextValueExpr *)value)->seqid;
    if (!value || !IsA(value, FuncExpr) || ((FuncExpr *)value)->funcid != F_NEXTVAL)
        return InvalidOid;
    Const *name = linitial(((FuncExpr *)value)->args);
    return IsA(name, Const) ? DatumGetObjectId(name->constvalue) : InvalidOid;
}

/* How far it moves at each step, or 0 if it will never pass `key`. */
static int64 step_toward(Oid sequence, int64 key)
{
    HeapTuple tuple = SearchSysCacheCopy1(SEQRELID, ObjectIdGetDatum(sequence));
    Form_pg_sequence options = tuple ? (Form_pg_sequence)GETSTRUCT(tuple) : NULL;
    return options && options->seqmax > key ? Max(options->seqincrement, 0) : 0;
}

/* A role that may not set the sequence draws from it instead, as its own inserts would. */
void existing_skip_keys(Oid table, const char *column, int64 highest)
{
    bool is_identity;
    Oid sequence = sequence_of(table, column, &is_identity);
    int64 step = step_toward(sequence, highest);
    if (step == 0)
        return;
    AclMode rights = pg_class_aclmask(sequence, GetUserId(), ACL_USAGE | ACL_UPDATE, ACLMASK_ALL);
    if (!rights && !is_identity)
        return;
    int64 drawn = nextval_internal(sequence, false);
    if (drawn >= highest)
        return;
    if (rights & ACL_UPDATE)
        DirectFunctionCall2(setval_oid, ObjectIdGetDatum(sequence), Int64GetDatum(highest));
    else if (((uint64)highest - (uint64)drawn) / step > MAX_KEYS_DRAWN)
        ereport(NOTICE,
                errmsg("the keys of \"%s\" are far ahead of its sequence", get_rel_name(table)),
                errhint("Grant UPDATE on sequence %s, so that new rows cannot repeat them.",
                        relation_sql(sequence)));
    else
        while (nextval_internal(sequence, false) <= highest - step)
            CHECK_FOR_INTERRUPTS();
}
