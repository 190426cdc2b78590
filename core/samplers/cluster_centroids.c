/* Under-sampling by k-means, with a cluster for each row that a class is to keep. */
#include "models/kmeans.h"
#include "samplers/blendable.h"
#include "samplers/offspring.h"
#include "samplers/sampler.h"
#include "support/random.h"

struct Options {
    SamplerOptions common;
    int voting;
};

enum {
    VOTING_SOFT,
    VOTING_HARD
};

/* For each cluster of one class, the way from its most central row to its mean. */
typedef struct Centroids {
    double *offsets;
    size_t width;
} Centroids;

static void copy_offsets(const void *context, size_t cluster, uint64_t stream, double *offsets)
{
    const Centroids *centroids = context;
    memcpy(offsets, centroids->offsets + cluster * centroids->width,
           centroids->width * sizeof *offsets);
}

static Displacement toward_means(const Table *table, const double *numbers, const Points *clusters,
                                 size_t count)
{
    size_t width = table->numbers;
    Centroids *centroids = SMOTE_NEW(table->job, Centroids, 1);
    *centroids = (Centroids){SMOTE_NEW(table->job, double, count *width), width};
    Spread *spreads = SMOTE_NEW(table->job, Spread, width);
    for (size_t i = 0; i < count; i++) {
        Points members = {numbers, NULL, clusters[i].rows, clusters[i].count};
        spreads_measure(table->job, &members, width, spreads);
        for (size_t j = 0; j < width; j++) {
            double offset = spreads[j].mean - numbers[members.rows[0] * width + j];
            centroids->offsets[i * width + j] = isfinite(offset) ? offset : 0;
        }
    }
    return (Displacement){copy_offsets, centroids};
}

/* One row for each cluster. All but its numbers come from the cluster's most central row. */
static void add_centroids(Sample *sample, Frame *frame, Points *const *clusters,
                          const size_t *targets, const bool *central)
{
    const Table *table = sample->table;
    uint32_t *parent_of_point = SMOTE_NEW(table->job, uint32_t, frame->count);
    for (size_t point = 0; point < frame->count; point++)
        parent_of_point[point] = central[point];
    const Parents *parents = parents_of_points(frame, parent_of_point);
    double *numbers = blendable_numbers(frame);
    for (size_t i = 0; i < table->class_count; i++) {
        if (!clusters[i])
            continue;
        uint32_t *bases = SMOTE_NEW(table->job, uint32_t, targets[i]);
        uint32_t *ends = SMOTE_NEW(table->job, uint32_t, targets[i]);
        for (uint32_t cluster = 0; cluster < targets[i]; cluster++) {
            bases[cluster] = parent_of_point[clusters[i][cluster].rows[0]];
            ends[cluster] = cluster + 1;
        }
        offspring_add(
            sample, (ClassId)i, parents,
            (Lineage){.bases = bases,
                      .quota_ends = ends,
                      .base_count = targets[i],
                      .displacement = toward_means(table, numbers, clusters[i], targets[i])});
    }
    smote_free(table->job, numbers);
    smote_free(table->job, parent_of_point);
}

static void cluster_centroids(Sample *sample, const Options *options)
{
    const Table *table = sample->table;
    SmoteJob *job = table->job;
    const size_t *targets =
        targets_for_shrinking(table, sample->class_sizes, &options->common.balance);
    bool *shrunk = SMOTE_NEW(job, bool, table->class_count), any = false;
    for (size_t i = 0; i < table->class_count; i++)
        any |= shrunk[i] = targets[i] < sample->class_sizes[i];
    if (!any)
        return;
    table_require_features(table);

    Frame *frame = frame_load(sample, shrunk);
    const Points *classes = frame_points_by_class(frame, NULL);
    Points **clusters = SMOTE_NEW(job, Points *, table->class_count);
    bool *central = SMOTE_NEW(job, bool, frame->count);
    for (size_t i = 0; i < table->class_count; i++) {
        if (!shrunk[i])
            continue;
        Space space = space_learn(frame, &classes[i], options->common.scale);
        uint64_t stream = random_draw((uint64_t)options->common.seed, table->classes[i].hash);
        clusters[i] = kmeans(job, &space.metric, &classes[i], targets[i], stream);
        for (size_t cluster = 0; cluster < targets[i]; cluster++)
            central[clusters[i][cluster].rows[0]] = true;
    }
    frame_free_features(frame);

    if (options->voting == VOTING_SOFT) {
        if (options->common.rules == RULES_ALL)
            rules_adopt(sample, shrunk);
        add_centroids(sample, frame, clusters, targets, central);
    }
    for (size_t point = 0; point < frame->count; point++) {
        smote_check_step(job, point);
        if (options->voting == VOTING_SOFT || !central[point])
            sample_drop(sample, frame_row(frame, point));
    }
}

const SmoteFunction CLUSTER_CENTROIDS_FUNCTION = {
    .name = "cluster_centroids",
    .summary = "Replaces the large classes by the centres of their k-means clusters",
    PARAMETERS(SOURCE_AND_LABEL,
               PARAMETER(voting, CHOICE, .default_text = "soft", CHOICES("soft", "hard")), RATIO,
               RANDOM_SEED, EMIT, COUNTS, SCALE, ROLES_AND_FILTER, RULES, PARTITION_BY),
    SAMPLER(cluster_centroids),
};
