/*
 * A group is a set of flags of which no row has two. Taking unrelated flags for one does no harm,
 * as they are then merely drawn together, but missing a member does. So the surest groups are
 * sought first, and those that overlap are joined.
 */
#include "synthesis/one_hot.h"

typedef struct Flag {
    size_t column;
    uint32_t *points; /* those that have it */
    size_t count;
    bool grouped;
} Flag;

typedef enum Evidence {
    EVERY_ROW_HAS_ONE,
    NAMED_ALIKE, /* as when the first level was dropped, or some rows have none */
    EXCLUSIVE,
    EVIDENCE_COUNT
} Evidence;

typedef struct Grouping {
    const Frame *frame;
    const Table *table;
    Flag *flags;
    size_t flag_count;
    size_t *leaders;
    Flag **members;    /* of the group being tried */
    uint32_t *covered; /* for each point, the last attempt in which a member had it */
    uint32_t attempt;
} Grouping;

/* The code of 1, in a column that holds nothing but 0, 1 and missing values. Else HASH_ABSENT. */
static uint32_t code_of_one(const HashIndex *levels)
{
    uint32_t one = hash_index_find(levels, value_hash(smote_integer(1)));
    size_t others = (hash_index_find(levels, value_hash(smote_integer(0))) != HASH_ABSENT) +
                    (hash_index_find(levels, value_hash(smote_null())) != HASH_ABSENT);
    return levels->count == others + 1 ? one : HASH_ABSENT;
}

static void add_if_flag(Grouping *grouping, size_t column)
{
    const Frame *frame = grouping->frame;
    const Table *table = grouping->table;
    size_t feature = table->columns[column].feature;
    uint32_t one = code_of_one(&frame->levels[feature]);
    if (one == HASH_ABSENT)
        return;
    Flag *flag = &grouping->flags[grouping->flag_count++];
    *flag = (Flag){.column = column, .points = SMOTE_NEW(table->job, uint32_t, frame->count)};
    for (size_t point = 0; point < frame->count; point++) {
        smote_check_step(table->job, point);
        if (frame->codes[point * table->categories + feature] == one)
            flag->points[flag->count++] = (uint32_t)point;
    }
}

static bool named_alike(const Table *table, const Flag *a, const Flag *b)
{
    const char *name = table->columns[a->column].declared->name;
    size_t stem = strcspn(name, "_.=: -");
    return strncmp(name, table->columns[b->column].declared->name, stem + 1) == 0;
}

/* Adds the flag's points to the attempt, unless it has one of them already. */
static bool cover(Grouping *grouping, const Flag *flag)
{
    for (size_t i = 0; i < flag->count; i++) {
        smote_check_step(grouping->table->job, i + 1);
        if (grouping->covered[flag->points[i]] == grouping->attempt)
            return false;
    }
    for (size_t i = 0; i < flag->count; i++)
        grouping->covered[flag->points[i]] = grouping->attempt;
    return true;
}

static size_t leader_of(size_t *leaders, size_t column)
{
    while (leaders[column] != column)
        column = leaders[column] = leaders[leaders[column]];
    return column;
}

static void join(size_t *leaders, size_t a, size_t b)
{
    a = leader_of(leaders, a);
    b = leader_of(leaders, b);
    leaders[SMOTE_MAX(a, b)] = SMOTE_MIN(a, b);
}

static void try_group(Grouping *grouping, Flag *first, Evidence evidence)
{
    size_t members = 0, points = 0;
    grouping->attempt++;
    for (Flag *flag = first; flag < grouping->flags + grouping->flag_count; flag++) {
        if ((evidence != EVERY_ROW_HAS_ONE && flag->grouped) ||
            (evidence == NAMED_ALIKE && !named_alike(grouping->table, first, flag)) ||
            !cover(grouping, flag))
            continue;
        grouping->members[members++] = flag;
        points += flag->count;
    }
    if (members < 2 || (evidence == EVERY_ROW_HAS_ONE && points < grouping->frame->count))
        return;
    for (size_t i = 0; i < members; i++) {
        grouping->members[i]->grouped = true;
        join(grouping->leaders, first->column, grouping->members[i]->column);
    }
}

size_t *one_hot_leaders(const Frame *frame)
{
    const Table *table = frame->sample->table;
    SmoteJob *job = table->job;
    size_t *leaders = SMOTE_NEW(job, size_t, table->column_count);
    SmoteMark mark = smote_mark(job);
    Grouping grouping = {.frame = frame,
                         .table = table,
                         .flags = SMOTE_NEW(job, Flag, table->categories),
                         .leaders = leaders,
                         .members = SMOTE_NEW(job, Flag *, table->categories),
                         .covered = SMOTE_NEW(job, uint32_t, frame->count)};
    for (size_t i = 0; i < table->column_count; i++) {
        leaders[i] = i;
        if (table->columns[i].role == ROLE_CATEGORY)
            add_if_flag(&grouping, i);
    }
    for (Evidence evidence = 0; evidence < EVIDENCE_COUNT; evidence++) {
        for (Flag *first = grouping.flags; first < grouping.flags + grouping.flag_count; first++) {
            smote_check(job);
            if (evidence == EVERY_ROW_HAS_ONE || !first->grouped)
                try_group(&grouping, first, evidence);
        }
    }
    for (size_t i = 0; i < table->column_count; i++)
        leaders[i] = leader_of(leaders, i);
    smote_release(job, mark);
    return leaders;
}
