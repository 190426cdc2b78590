#include "evaluation/grouping.h"

#include "features/frame.h"
#include "sample/groups.h"

/* Whether the rows of each group of `fine` are all in one group of `coarse`. */
static bool is_nested(const Sample *sample, const uint64_t *fine, const uint64_t *coarse)
{
    SmoteJob *job = sample->table->job;
    SmoteMark mark = smote_mark(job);
    HashIndex groups = {0};
    uint64_t *containers = SMOTE_NEW(job, uint64_t, sample->row_count);
    bool nested = true;
    for (size_t row = 0; nested && row < sample->row_count; row++) {
        smote_check_step(job, row);
        if (!fine[row] || !sample_has(sample, row))
            continue;
        size_t known = groups.count, group = hash_index_add(job, &groups, fine[row]);
        if (group == known)
            containers[group] = coarse[row];
        else
            nested = coarse[row] && containers[group] == coarse[row];
    }
    smote_release(job, mark);
    return nested;
}

/* Over some pairs of points: the differences in each number, each category and the label. */
typedef struct Differences {
    double *sums, *pairs;
} Differences;

static Differences differences_new(const Table *table)
{
    size_t count = table->numbers + table->categories + 1;
    return (Differences){SMOTE_NEW(table->job, double, count),
                         SMOTE_NEW(table->job, double, count)};
}

static void add_pair(Differences *differences, const Frame *frame, size_t a, size_t b)
{
    size_t numbers = frame->sample->table->numbers, categories = frame->sample->table->categories;
    for (size_t j = 0; j <= numbers + categories; j++) {
        double difference = frame->classes[a] != frame->classes[b];
        if (j < numbers)
            difference = fabs(frame->numbers[a * numbers + j] - frame->numbers[b * numbers + j]);
        else if (j < numbers + categories)
            difference = frame->codes[a * categories + j - numbers] !=
                         frame->codes[b * categories + j - numbers];
        differences->sums[j] += isnan(difference) ? 0 : difference;
        differences->pairs[j] += !isnan(difference);
    }
}

/* 1 if the pairs `within` never differ in `j`, and 0 if they differ as much as `any` do. */
static double likeness_in(const Differences *within, const Differences *any, size_t j)
{
    double ratio = within->sums[j] / within->pairs[j] / (any->sums[j] / any->pairs[j]);
    return isfinite(ratio) ? 1 - ratio : 0;
}

/* The label counts as much as all the features, and a row that is alone in its group counts 0. */
static double likeness_of_groups(const Frame *frame, const uint64_t *hashes, const Differences *any)
{
    const Table *table = frame->sample->table;
    SmoteJob *job = table->job;
    SmoteMark mark = smote_mark(job);
    const uint32_t *groups = group_numbers(job, hashes, frame->sample->row_count);
    uint32_t *latest = SMOTE_NEW(job, uint32_t, frame->sample->row_count);
    uint32_t *sizes = SMOTE_NEW(job, uint32_t, frame->sample->row_count);
    Differences within = differences_new(table);
    double accompanied = 0;
    for (size_t i = 0; i < frame->count; i++) {
        smote_check_step(job, i);
        uint32_t point = frame->order[i], group = groups[frame_row(frame, point)];
        if (sizes[group]++ > 0) {
            add_pair(&within, frame, point, latest[group]);
            accompanied += sizes[group] == 2 ? 2 : 1;
        }
        latest[group] = point;
    }
    size_t features = table->numbers + table->categories;
    double likeness = likeness_in(&within, any, features);
    for (size_t j = 0; j < features; j++)
        likeness += likeness_in(&within, any, j) / (double)features;
    smote_release(job, mark);
    return likeness * accompanied;
}

static size_t most_alike_column(const Sample *sample, uint64_t *const *hashes, size_t best)
{
    const Table *table = sample->table;
    const Frame *frame = frame_load(sample, NULL);
    Differences any = differences_new(table);
    for (size_t i = 0; i < frame->count / 2; i++) {
        smote_check_step(table->job, i);
        add_pair(&any, frame, frame->order[i], frame->order[i + frame->count / 2]);
    }
    double most = -INFINITY;
    for (size_t column = 0; column < table->column_count; column++) {
        double likeness =
            hashes[column] ? likeness_of_groups(frame, hashes[column], &any) : -INFINITY;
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

size_t choose_group_column(const Sample *sample)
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
        chosen = most_alike_column(sample, hashes, chosen);
    /* Whatever contains a later choice contains the earlier one too, so one pass is enough. */
    for (size_t column = 0; candidates > 1 && column < table->column_count; column++)
        if (hashes[column] && is_nested(sample, hashes[chosen], hashes[column]) &&
            !is_nested(sample, hashes[column], hashes[chosen]))
            chosen = column;
    smote_release(table->job, mark);
    return chosen;
}

const Table *table_for_models(const Sample *sample, size_t dealt_by)
{
    const Table *table = sample->table;
    if (dealt_by != NO_COLUMN && table->columns[dealt_by].role == ROLE_CATEGORY)
        table = table_with_role(table, dealt_by, ROLE_CARRIED);
    for (size_t column = 0; column < table->column_count; column++) {
        if (table->columns[column].role != ROLE_GROUP || column == dealt_by)
            continue;
        SmoteMark mark = smote_mark(table->job);
        bool is_within = dealt_by != NO_COLUMN && is_nested(sample, group_hashes(sample, column),
                                                            group_hashes(sample, dealt_by));
        smote_release(table->job, mark);
        if (!is_within)
            table = table_with_role(table, column, ROLE_CATEGORY);
    }
    return table;
}

static bool share_a_group(const Table *train, size_t train_column, const Table *test,
                          size_t test_column)
{
    SmoteJob *job = train->job;
    SmoteMark mark = smote_mark(job);
    HashIndex tested = {0};
    const uint64_t *hashes = group_hashes(sample_new(test), test_column);
    for (size_t row = 0; row < test->row_count; row++) {
        smote_check_step(job, row);
        hash_index_add(job, &tested, hashes[row]);
    }
    hashes = group_hashes(sample_new(train), train_column);
    bool shared = false;
    for (size_t row = 0; !shared && row < train->row_count; row++) {
        smote_check_step(job, row);
        shared = hashes[row] && hash_index_find(&tested, hashes[row]) != HASH_ABSENT;
    }
    smote_release(job, mark);
    return shared;
}

/* The test table's columns may be in another order, so the new category goes after all others. */
static const Table *with_last_category(const Table *table, size_t column)
{
    Table *copy = table_with_role(table, column, ROLE_CATEGORY);
    for (size_t i = 0; i < table->column_count; i++)
        copy->columns[i].feature = i == column ? table->categories : table->columns[i].feature;
    copy->numbers = table->numbers;
    copy->categories = table->categories + 1;
    return copy;
}

void tables_for_models(const Table **train, const Table **test)
{
    for (size_t column = 0; column < (*train)->column_count; column++) {
        const Column *described = &(*train)->columns[column];
        size_t match = described->role == ROLE_GROUP
                           ? table_match_column(*test, described->declared->name)
                           : NO_COLUMN;
        if (match != NO_COLUMN && share_a_group(*train, column, *test, match)) {
            *train = with_last_category(*train, column);
            *test = with_last_category(*test, match);
        }
    }
}
