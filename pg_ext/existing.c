#include "existing.h"

#include "catalog/heap.h"
#include "catalog/objectaddress.h"
#include "catalog/pg_inherits.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"

#include "source.h"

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

void existing_skip_keys(Oid table, const char *column, int64 highest)
{
    execute_sql(
        psprintf("SELECT pg_catalog.setval(seqrelid, highest)"
                 " FROM pg_catalog.pg_sequence, CAST('" INT64_FORMAT "' AS bigint) AS highest"
                 " WHERE CASE WHEN seqrelid OPERATOR(pg_catalog.=)"
                 "   pg_catalog.pg_get_serial_sequence(%s, %s)::pg_catalog.regclass"
                 "   AND seqincrement OPERATOR(pg_catalog.>) 0"
                 "   AND seqmax OPERATOR(pg_catalog.>=) highest"
                 "   AND pg_catalog.has_sequence_privilege(seqrelid, 'UPDATE')"
                 " THEN pg_catalog.nextval(seqrelid) OPERATOR(pg_catalog.<) highest END",
                 highest, quote_literal_cstr(relation_sql(table)), quote_literal_cstr(column)),
        NULL);
}
