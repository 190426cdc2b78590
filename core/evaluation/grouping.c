#include "evaluation/grouping.h"

#include "evaluation/entities.h"
#include "evaluation/likeness.h"
#include "sample/groups.h"

/* The least label_leak() for which rows are dealt by an entity, or by one rather than another. */
static const double LEAST_LEAK = 0.1;
static const double STRONG_AGREEMENT = 0.6;
/* A value that more of the rows hold is a default, such as 0 or "unknown". */
static const double LARGEST_ENTITY = 0.2;

/* Whether the rows of each group of `fine` are all in one group of `coarse`. */
static bool is_nested(const Sample *sample, const uint64_t *fine, const uint64_t *coarse)
{
    SmoteJob *job = sample->table->job;
    SmoteMark mark = smote_mark(job);
    Nesting nesting = {0};
    bool nested = true;
    for (size_t row = 0; nested && row < sample->row_count; row++) {
        smote_check_step(job, row);
        nested = !sample_has(sample, row) || nesting_holds(job, &nesting, fine[row], coarse[row]);
    }
    smote_release(job, mark);
    return nested;
}

static bool is_coarser(const Sample *sample, const uint64_t *groups, const uint64_t *than)
{
    return is_nested(sample, than, groups) && !is_nested(sample, groups, than);
}

/* The mean over the features: 1 if a group's rows never differ, and 0 if as much as `any` do. */
static double likeness_in_features(const Frame *frame, const uint64_t *hashes,
                                   const Difference *any)
{
    const Table *table = frame->sample->table;
    SmoteJob *job = table->job;
    SmoteMark mark = smote_mark(job);
    const uint32_t *groups = group_numbers(job, hashes, frame->sample->row_count);
    uint32_t *latest = SMOTE_NEW(job, uint32_t, frame->sample->row_count); /* a point plus 1 */
    Difference *within = differences_new(table);
    for (size_t i = 0; i < frame->count; i++) {
        smote_check_step(job, i);
        uint32_t point = frame->order[i], group = groups[frame_row(frame, point)];
        if (latest[group])
            differences_add(within, frame, point, latest[group] - 1);
        latest[group] = point + 1;
    }
    size_t features = table->numbers + table->categories;
    double likeness = 0;
    for (size_t j = 0; j < features; j++) {
        double ratio = mean_difference(&within[j]) / mean_difference(&any[j]);
        likeness += isfinite(ratio) ? (1 - ratio) / (double)features : 0;
    }
    smote_release(job, mark);
    return likeness;
}

/* The label counts as much as all the features, and a row that is alone in its group counts 0. */
static size_t most_alike_column(const Sample *sample, uint64_t *const *hashes)
{
    const Table *table = sample->table;
    const Frame *frame = frame_load(sample, NULL);
    Difference *any = differences_new(table);
    for (size_t i = 0; i < frame->count / 2; i++) {
        smote_check_step(table->job, i);
        differences_add(any, frame, frame->order[i], frame->order[i + frame->count / 2]);
    }
    size_t best = NO_COLUMN;
    double most = -INFINITY;
    for (size_t column = 0; column < table->column_count; column++) {
        if (!hashes[column])
            continue;
        LabelLikeness label = label_likeness(sample, hashes[column]);
        double likeness = label.accompanied *
                          (label.agreement + likeness_in_features(frame, hashes[column], any));
        if (likeness > most) {
            most = likeness;
            best = column;
        }
    }
    return best;
}

/* A column keeps its role in a part of a table, where it may have a single value or none. */
static bool has_several_groups(const Sample *sample, const uint64_t *hashes)
{
    uint64_t first = 0;
    for (size_t row = 0; row < sample->row_count; row++) {
        first = first ? first : hashes[row];
        if (hashes[row] && hashes[row] != first)
            return true;
    }
    return false;
}

/*
 * Rows share a number, such as a fare, for many reasons, and so may a few rows share some text.
 * Such a column counts only if its groups mostly agree on the label, as reloaded rows do.
 */
static bool leaks_label(LabelLikeness label, bool is_numeric)
{
    if (label.agreement <= 3 * label.standard_error || label.largest > LARGEST_ENTITY)
        return false;
    return is_numeric || label.accompanied < 0.5 ? label.agreement >= STRONG_AGREEMENT
                                                 : label_leak(label) >= LEAST_LEAK;
}

/*
 * Replaces `chosen`, which may be NO_COLUMN, by an entity that would leak clearly more of the
 * label, or by a coarser one that would leak about as much. Adds the entities' groups to `hashes`.
 */
static size_t prefer_entity(const Sample *sample, ColumnList entities, uint64_t **hashes,
                            size_t chosen)
{
    double most = entities.count > 0 && chosen != NO_COLUMN
                      ? label_leak(label_likeness(sample, hashes[chosen]))
                      : -INFINITY;
    for (size_t i = 0; i < entities.count; i++) {
        size_t column = entities.columns[i];
        hashes[column] = group_hashes(sample, column);
        LabelLikeness label = label_likeness(sample, hashes[column]);
        bool is_numeric = role_is_numeric(sample->table->columns[column].role);
        if (!leaks_label(label, is_numeric))
            continue;
        /* A number such as a birth date is coarser than the patient only by coincidence. */
        bool is_better = label_leak(label) > most + LEAST_LEAK ||
                         (label_leak(label) > most * (1 - LEAST_LEAK) && !is_numeric &&
                          is_coarser(sample, hashes[column], hashes[chosen]));
        if (is_better) {
            most = label_leak(label);
            chosen = column;
        }
    }
    return chosen;
}

size_t choose_group_column(const Sample *sample, const uint32_t *shuffled, size_t count)
{
    const Table *table = sample->table;
    SmoteMark mark = smote_mark(table->job);
    uint64_t **hashes = SMOTE_NEW(table->job, uint64_t *, table->column_count);
    size_t chosen = NO_COLUMN, candidates = 0;
    for (size_t column = 0; column < table->column_count; column++) {
        if (table->columns[column].role != ROLE_GROUP)
            continue;
        uint64_t *groups = group_hashes(sample, column);
        if (has_several_groups(sample, groups)) {
            hashes[chosen = column] = groups;
            candidates++;
        }
    }
    if (candidates > 1)
        chosen = most_alike_column(sample, hashes);
    chosen = prefer_entity(sample, find_entity_columns(sample, shuffled, count), hashes, chosen);
    /* Whatever contains a later choice contains the earlier one too, so one pass is enough. */
    for (size_t column = 0; column < table->column_count; column++)
        if (table->columns[column].role == ROLE_GROUP && hashes[column] && column != chosen &&
            is_coarser(sample, hashes[column], hashes[chosen]))
            chosen = column;
    smote_release(table->job, mark);
    return chosen;
}
