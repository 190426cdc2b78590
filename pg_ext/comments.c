#include "comments.h"

#include "access/table.h"
#include "access/xact.h"
#include "catalog/partition.h"
#include "catalog/pg_inherits.h"
#include "commands/comment.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/rls.h"

static const char OUR_PREFIX[] = "smote: ";

static char *comment_of(Oid table, AttrNumber column)
{
    char *comment = GetComment(table, RelationRelationId, column);
    return comment ? comment : "";
}

static bool is_marked_oversampled(Oid table)
{
    return strstr(comment_of(table, 0), SMOTE_OVERSAMPLED_MARK) != NULL;
}

bool holds_oversampled_rows(Oid table)
{
    List *family = find_all_inheritors(table, AccessShareLock, NULL);
    if (get_rel_relispartition(table))
        family = list_concat(family, get_partition_ancestors(table));
    for (int i = 0; i < list_length(family); i++)
        if (is_marked_oversampled(list_nth_oid(family, i)))
            return true;
    return false;
}

/* The mark is a line of its own, after anything that the owner wrote. */
static char *with_mark(const char *comment, bool marked)
{
    const char *mark = strstr(comment, SMOTE_OVERSAMPLED_MARK);
    if (!mark)
        return psprintf("%s%s%s", comment, marked && *comment ? "\n" : "",
                        marked ? SMOTE_OVERSAMPLED_MARK : "");
    if (marked)
        return pstrdup(comment);
    int before = (int)(mark - comment) - (mark > comment && mark[-1] == '\n');
    return psprintf("%.*s%s", before, comment, mark + strlen(SMOTE_OVERSAMPLED_MARK));
}

static void write_roles(Oid table, const SmoteTarget *wanted, TupleDesc columns)
{
    for (int i = 0; i < columns->natts; i++) {
        AttrNumber number = get_attnum(table, NameStr(TupleDescAttr(columns, i)->attname));
        const char *old = number > 0 ? comment_of(table, number) : NULL;
        const char *role = wanted->comments[i] ? wanted->comments[i] : "";
        if (old && strcmp(old, role) != 0 &&
            (!*old || strncmp(old, OUR_PREFIX, strlen(OUR_PREFIX)) == 0))
            CreateComments(table, RelationRelationId, number, role);
    }
}

void comments_write(Oid table, const SmoteTarget *wanted, TupleDesc columns)
{
    /* Rows that were there before still count, and a policy may have kept some from us. */
    bool holds_only_ours =
        !wanted->exists || (wanted->if_exists == SMOTE_IF_EXISTS_REPLACE &&
                            check_enable_rls(table, InvalidOid, true) != RLS_ENABLED);
    bool was_marked = is_marked_oversampled(table);
    bool marked = wanted->oversampled || (was_marked && !holds_only_ours);
    if (marked == was_marked && !holds_only_ours)
        return;

    Relation relation = table_open(table, NoLock);
    bool is_owner = has_privs_of_role(GetUserId(), relation->rd_rel->relowner);
    table_close(relation, NoLock);
    if (!is_owner) {
        if (marked != was_marked)
            ereport(NOTICE, errmsg("only the owner of \"%s\" can %s the comment \"%s\"",
                                   get_rel_name(table), marked ? "give it" : "remove",
                                   SMOTE_OVERSAMPLED_MARK));
        return;
    }
    LockRelationOid(table, ShareUpdateExclusiveLock); /* as COMMENT does */
    if (marked != was_marked)
        CreateComments(table, RelationRelationId, 0, with_mark(comment_of(table, 0), marked));
    if (holds_only_ours)
        write_roles(table, wanted, columns);
    CommandCounterIncrement();
}
