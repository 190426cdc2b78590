/* NearMiss: Mani and Zhang (2003). */
#include "samplers/sampler.h"
#include "support/sort.h"

enum {
    SHORTLISTED_PER_ROW = 3
};

typedef struct Ranking {
    SmoteJob *job;
    const Metric *metric;
    Points minority, members;
    uint64_t *ranks; /* for each member; the lowest are kept */
    uint32_t *shortlists;
} Ranking;

static void sum_distances(void *context, size_t member, const Neighbor *neighbors, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += sqrt(neighbors[i].distance);
    ((Ranking *)context)->ranks[member] = sort_key_of(sum);
}

static void shortlist(void *context, size_t row, const Neighbor *neighbors, size_t count)
{
    uint32_t *list = ((Ranking *)context)->shortlists + row * SHORTLISTED_PER_ROW;
    for (size_t i = 0; i < count; i++)
        list[i] = neighbors[i].position + 1;
}

/*
 * Version 3 keeps the shortlisted rows, farthest first. Where those are too few the others follow,
 * nearest first; a sum is never negative, so its negation ranks before them all.
 */
static void prefer_shortlist(Ranking *ranking)
{
    size_t places = ranking->minority.count * SHORTLISTED_PER_ROW;
    ranking->shortlists = SMOTE_NEW(ranking->job, uint32_t, places);
    knn_search(ranking->job, &(Search){.metric = ranking->metric,
                                       .references = ranking->members,
                                       .queries = ranking->minority,
                                       .k = SHORTLISTED_PER_ROW,
                                       .visit = shortlist,
                                       .context = ranking});
    for (size_t i = 0; i < places; i++) {
        uint32_t listed = ranking->shortlists[i];
        if (listed && ranking->ranks[listed - 1] >= sort_key_of(0))
            ranking->ranks[listed - 1] = ~ranking->ranks[listed - 1];
    }
}

/* Returns the members' points, those to keep first. */
static const uint32_t *rank_members(Ranking *ranking, const SmoteOptions *options)
{
    SmoteJob *job = ranking->job;
    size_t count = ranking->members.count;
    ranking->ranks = SMOTE_NEW(job, uint64_t, count);
    knn_search(job, &(Search){.metric = ranking->metric,
                              .references = ranking->minority,
                              .queries = ranking->members,
                              .k = (size_t)options->k,
                              .farthest = options->version == 2,
                              .visit = sum_distances,
                              .context = ranking});
    if (options->version == 3)
        prefer_shortlist(ranking);
    uint32_t *points = SMOTE_NEW(job, uint32_t, count);
    memcpy(points, ranking->members.rows, count * sizeof *points);
    sort_by_key(job, ranking->ranks, points, count);
    return points;
}

static void near_miss(Sample *sample, const SmoteOptions *options)
{
    const Table *table = sample->table;
    SmoteJob *job = table->job;
    SmoteMark mark = smote_mark(job);
    const size_t *targets = targets_for_shrinking(table, sample->class_sizes, options);
    table_require_features(table);
    ClassId minority = smallest_class(table, sample->class_sizes);
    Frame *frame = frame_load(sample, NULL);
    Points everyone = frame_points(frame);
    Space space = space_learn(frame, &everyone, options->scale);
    const Points *classes = frame_points_by_class(frame, NULL);

    for (size_t i = 0; i < table->class_count; i++) {
        if (targets[i] == classes[i].count)
            continue;
        Ranking ranking = {job, &space.metric, classes[minority], classes[i], NULL, NULL};
        const uint32_t *points = rank_members(&ranking, options);
        for (size_t place = targets[i]; place < classes[i].count; place++) {
            smote_check_step(job, place);
            sample_drop(sample, frame_row(frame, points[place]));
        }
    }
    smote_release(job, mark);
}

static const SmoteParameter VERSION_OPTION =
    PARAMETER(version, INTEGER, .default_text = "1", .least = 1, .most = 3);

const SmoteFunction NEAR_MISS_FUNCTION = {
    .name = "near_miss",
    .summary = "Shrinks the large classes to the rows nearest the smallest class",
    .parameters = {SOURCE_AND_LABEL, &OPTION_K3, &VERSION_OPTION, &OPTION_RATIO, &OPTION_EMIT,
                   &OPTION_COUNTS, &OPTION_SCALE, ROLES_AND_FILTER},
    SAMPLER(near_miss),
};
