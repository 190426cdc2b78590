/* k-means SMOTE: Douzas, Bacao and Last (2018). */
#include "models/kmeans.h"
#include "samplers/apportion.h"
#include "samplers/growth.h"
#include "support/gaussian.h"
#include "support/sort.h"

struct Options {
    SamplerOptions common;
    int64_t k, clusters;
    double balance_threshold;
};

enum {
    MAX_CLUSTERS = 100000,
    MEASURED_PAIRS = 1 << 16, /* in a cluster; more would hardly change their mean */
};

/* The rows of one class in one cluster. */
typedef struct Subcluster {
    Points members;
    double share; /* of the cluster's rows */
} Subcluster;

typedef struct Subclusters {
    Subcluster *items;
    size_t count;
} Subclusters;

/* For each class that is to grow, its subclusters that have a base and k partners. */
static Subclusters *find_subclusters(const Growths *growths, const Options *options)
{
    const Frame *frame = growths->frame;
    const Table *table = growths->sample->table;
    Points everyone = frame_points(frame);
    size_t count = SMOTE_MIN((size_t)options->clusters, frame->count);
    const Points *clusters = kmeans(table->job, &growths->first->metric, &everyone, count,
                                    (uint64_t)options->common.seed);
    uint64_t *cluster_of = SMOTE_NEW(table->job, uint64_t, frame->count);
    for (size_t cluster = 0; cluster < count; cluster++)
        for (size_t i = 0; i < clusters[cluster].count; i++)
            cluster_of[clusters[cluster].rows[i]] = cluster;

    Subclusters *found = SMOTE_NEW(table->job, Subclusters, table->class_count);
    for (const Growth *growth = growths->first; growth < growths->end; growth++) {
        size_t size = growth->members.count;
        uint32_t *rows = SMOTE_NEW(table->job, uint32_t, size);
        uint64_t *keys = SMOTE_NEW(table->job, uint64_t, size);
        for (size_t i = 0; i < size; i++) {
            rows[i] = growth->members.rows[i];
            keys[i] = cluster_of[rows[i]];
        }
        sort_by_key(table->job, keys, rows, size);

        Subclusters *own = &found[growth->class_id];
        own->items = SMOTE_NEW(table->job, Subcluster, SMOTE_MIN(count, size));
        for (size_t start = 0, end; start < size; start = end) {
            end = start + sorted_run_length(keys, start, size);
            if (end - start > (size_t)options->k)
                own->items[own->count++] =
                    (Subcluster){{frame->numbers, frame->codes, rows + start, end - start},
                                 (double)(end - start) / (double)clusters[keys[start]].count};
        }
        smote_free(table->job, keys);
    }
    smote_free(table->job, cluster_of);
    return found;
}

/* Keeps those with at least that share, unless there are none. Returns whether there are. */
static bool keep_dominated(Subclusters *found, double least_share)
{
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++)
        if (found->items[i].share >= least_share)
            found->items[kept++] = found->items[i];
    if (kept > 0)
        found->count = kept;
    return kept > 0;
}

/* A rare class often dominates no cluster. It then grows where it is commoner than overall. */
static Subclusters choose_subclusters(const Growths *growths, const Growth *growth,
                                      Subclusters found, double threshold)
{
    if (keep_dominated(&found, threshold))
        return found;
    const Table *table = growths->sample->table;
    double overall = (double)growth->members.count / (double)growths->frame->count;
    bool enriched = keep_dominated(&found, overall);
    smote_notice(table->job,
                 "no cluster with more than k rows of class %s reaches balance_threshold, so %s",
                 table_quote_class(table, growth->class_id),
                 enriched ? "it grows in those where it is commoner than in the table"
                          : "all of its rows serve evenly as bases");
    if (enriched)
        return found;
    found.items[0] = (Subcluster){.members = growth->members};
    return (Subclusters){found.items, 1};
}

/* Pairs each row with those at some fixed offsets; if the rows are few, with all the others. */
static double mean_distance(SmoteJob *job, const Metric *metric, const Points *members)
{
    size_t count = members->count, offsets = SMOTE_MIN(count - 1, MEASURED_PAIRS / count + 1);
    double sum = 0;
    for (size_t turn = 0; turn < offsets; turn++) {
        size_t offset = 1 + (2 * turn + 1) * (count - 1) / (2 * offsets);
        for (size_t i = 0; i < count; i++) {
            smote_check_step(job, turn * count + i);
            sum += sqrt(knn_distance(metric, members, i, members, (i + offset) % count));
        }
    }
    return sum / (double)(offsets * count);
}

/* Of mean distance^exponent / rows, with imbalanced-learn's exponent. -INFINITY for equal rows. */
static double log_sparsity(SmoteJob *job, const Metric *metric, const Points *members)
{
    double log_rows = portable_log((double)members->count);
    double exponent = 0.16 * portable_exp(1.8 * portable_log(log_rows / portable_log(1.6)));
    return exponent * portable_log(mean_distance(job, metric, members)) - log_rows;
}

/* Sparse subclusters get more rows. If each is a heap of equal rows, they share by size. */
static const uint32_t *subcluster_quotas(SmoteJob *job, const Growth *growth, Subclusters found)
{
    double *logs = SMOTE_NEW(job, double, found.count), highest = -INFINITY;
    for (size_t i = 0; i < found.count && found.count > 1; i++) {
        logs[i] = log_sparsity(job, &growth->metric, &found.items[i].members);
        highest = fmax(highest, logs[i]);
    }
    uint32_t *weights = SMOTE_NEW(job, uint32_t, found.count);
    for (size_t i = 0; i < found.count; i++)
        weights[i] = isfinite(highest) ? (uint32_t)(portable_exp(logs[i] - highest) * UINT32_MAX)
                                       : (uint32_t)found.items[i].members.count;
    return apportion(job, growth->wanted, weights, found.count, growth->stream);
}

static void kmeans_smote(Sample *sample, const Options *options)
{
    SmoteJob *job = sample->table->job;
    Growths growths = growths_begin(sample, growth_targets(sample, &options->common),
                                    SCOPE_WHOLE_TABLE, &options->common);
    if (!growths.frame)
        return;
    const Subclusters *of_class = find_subclusters(&growths, options);
    size_t all_wanted = 0, room = 0, count = 0;
    for (const Growth *growth = growths.first; growth < growths.end; growth++) {
        all_wanted += growth->wanted;
        room += of_class[growth->class_id].count + 1;
    }

    /* Each subcluster grows as smote grows a class. */
    Growth *parts = SMOTE_NEW(job, Growth, room);
    for (const Growth *growth = growths.first; growth < growths.end; growth++) {
        double threshold = isnan(options->balance_threshold)
                               ? (double)growth->wanted / (double)all_wanted / 2
                               : options->balance_threshold;
        Subclusters found = choose_subclusters(&growths, growth, of_class[growth->class_id],
                                               options->clusters == 1 ? 0 : threshold);
        const uint32_t *quotas = subcluster_quotas(job, growth, found);
        for (size_t i = 0; i < found.count; i++) {
            if (quotas[i] == 0)
                continue;
            Growth *part = &parts[count++];
            *part = *growth;
            part->wanted = quotas[i];
            part->members = found.items[i].members;
            part->stream = random_draw(growth->stream, i);
            growth_choose_bases(&growths, part, NULL);
            growth_choose_partners(&growths, part, &part->members, (size_t)options->k);
        }
    }
    growths.first = parts;
    growths.end = parts + count;
    growths_finish(&growths);
}

const SmoteFunction KMEANS_SMOTE_FUNCTION = {
    .name = "kmeans_smote",
    .summary = "Like smote, inside the clusters that a small class dominates, most in sparse ones",
    PARAMETERS(SOURCE_AND_LABEL, TAKES_NEIGHBORS(k, 2),
               PARAMETER(clusters, INTEGER, .default_text = "8", .least = 1, .most = MAX_CLUSTERS),
               PARAMETER(balance_threshold, REAL, .most = 1), INTERPOLATION_OPTIONS),
    OVERSAMPLER(kmeans_smote),
};
