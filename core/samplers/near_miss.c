/* NearMiss: Mani and Zhang (2003). */
#include <stdatomic.h>

#include "samplers/sampler.h"
#include "support/sort.h"

struct Options {
    SamplerOptions common;
    int64_t k, version;
};

enum {
    LISTED_PER_ROW = 3
};

/* Rows are ranked by their summed distances to the smallest class. */
typedef struct NearMiss {
    Sample *sample;
    const Frame *frame;
    const Metric *metric;
    const Options *options;
    Points minority;
} NearMiss;

static void sum_distances(void *sums, size_t member, const Neighbor *neighbors, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += sqrt(neighbors[i].distance);
    ((uint64_t *)sums)[member] = sort_key_of(sum);
}

/* Drops all of `members` but the `kept` with the lowest sums, or with the highest. */
static void keep_best(const NearMiss *near, Points members, size_t kept, bool highest)
{
    SmoteJob *job = near->sample->table->job;
    if (kept >= members.count)
        return;
    uint64_t *ranks = SMOTE_NEW(job, uint64_t, members.count);
    if (kept > 0)
        knn_search(job, &(Search){.metric = near->metric,
                                  .references = near->minority,
                                  .queries = members,
                                  .k = (size_t)near->options->k,
                                  .farthest = near->options->version == 2,
                                  .visit = sum_distances,
                                  .context = ranks});
    uint32_t *points = SMOTE_NEW(job, uint32_t, members.count);
    for (size_t i = 0; i < members.count; i++) {
        points[i] = members.rows[i];
        ranks[i] = highest ? ~ranks[i] : ranks[i];
    }
    sort_by_key(job, ranks, points, members.count);
    for (size_t place = kept; place < members.count; place++) {
        smote_check_step(job, place);
        sample_drop(near->sample, frame_row(near->frame, points[place]));
    }
}

static void mark_listed(void *listed, size_t row, const Neighbor *neighbors, size_t count)
{
    for (size_t i = 0; i < count; i++)
        atomic_store_explicit((atomic_bool *)listed + neighbors[i].position, true,
                              memory_order_relaxed);
}

/* Version 3 keeps the farthest of the rows that are among some minority row's three nearest. If
 * those are too few, it adds the nearest of the others. */
static void keep_in_two_steps(const NearMiss *near, Points members, size_t kept)
{
    SmoteJob *job = near->sample->table->job;
    atomic_bool *listed = SMOTE_NEW(job, atomic_bool, members.count);
    knn_search(job, &(Search){.metric = near->metric,
                              .references = members,
                              .queries = near->minority,
                              .k = LISTED_PER_ROW,
                              .visit = mark_listed,
                              .context = listed});
    uint32_t *rows = SMOTE_NEW(job, uint32_t, members.count);
    size_t on_list = 0;
    for (size_t i = 0; i < members.count; i++)
        on_list += listed[i];
    for (size_t i = 0, next[2] = {on_list, 0}; i < members.count; i++)
        rows[next[listed[i]]++] = members.rows[i];

    keep_best(near, (Points){members.numbers, members.codes, rows, on_list}, kept, true);
    keep_best(near,
              (Points){members.numbers, members.codes, rows + on_list, members.count - on_list},
              kept - SMOTE_MIN(kept, on_list), false);
}

static void near_miss(Sample *sample, const Options *options)
{
    const Table *table = sample->table;
    SmoteJob *job = table->job;
    SmoteMark mark = smote_mark(job);
    const size_t *targets =
        targets_for_shrinking(table, sample->class_sizes, &options->common.balance);
    table_require_features(table);
    ClassId minority = smallest_class(table, sample->class_sizes);
    Frame *frame = frame_load(sample, NULL);
    Points everyone = frame_points(frame);
    Space space = space_learn(frame, &everyone, options->common.scale);
    const Points *classes = frame_points_by_class(frame, NULL);

    for (size_t i = 0; i < table->class_count; i++) {
        if (targets[i] == classes[i].count)
            continue;
        NearMiss near = {sample, frame, &space.metric, options, classes[minority]};
        if (options->version == 3)
            keep_in_two_steps(&near, classes[i], targets[i]);
        else
            keep_best(&near, classes[i], targets[i], false);
    }
    smote_release(job, mark);
}

const SmoteFunction NEAR_MISS_FUNCTION = {
    .name = "near_miss",
    .summary = "Shrinks the large classes to the rows nearest the smallest class",
    PARAMETERS(SOURCE_AND_LABEL, TAKES_NEIGHBORS(k, 3),
               PARAMETER(version, INTEGER, .default_text = "1", .least = 1, .most = 3), RATIO, EMIT,
               COUNTS, SCALE, ROLES_AND_FILTER, PARTITION_BY),
    SAMPLER(near_miss),
};
