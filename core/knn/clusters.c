#include "knn/clusters.h"

#include "knn/exact.h"
#include "support/memory.h"
#include "support/vector.h"

enum {
    POINTS_PER_SAMPLE = 128,
    LEAST_SAMPLE = 8,
    MOST_SAMPLE = 512,
    LEAST_IN_CLUSTER = 4, /* of the sample */
    CENTRE_STEP = 4,
    LOOK_AHEAD = 8,
};

/* These are ratios of squared distances. A cluster has no sample point in a gap this wide. */
static const double LEAST_GAP = 1 << 13;
/* The core is twice as wide as the cluster's sample, and the members lie within 3.2 core radii. */
static const double CORE = 4, MEMBERS = 10;
/* Between these, distances neither underflow nor overflow, and obey the triangle inequality. */
static const double LEAST_RADIUS = 0x1p-900, MOST_RADIUS = 0x1p900;

typedef struct ClusterSample {
    const Embedding *embedding;
    uint32_t positions[MOST_SAMPLE];
    size_t count;
    double extent; /* squared, of all the references, which the sample may miss */
} ClusterSample;

static double distance_between(const Embedding *embedding, size_t a, size_t b)
{
    return knn_distance(embedding->metric, embedding->references, a, embedding->references, b);
}

/* The core radius of the smallest cluster around a sample point, or 0 if there is none. */
static double core_radius_around(const ClusterSample *sample, uint32_t centre)
{
    double distances[MOST_SAMPLE], radius = INFINITY;
    for (size_t i = 0; i < sample->count; i++) {
        distances[i] = distance_between(sample->embedding, centre, sample->positions[i]);
        radius = distances[i] > LEAST_RADIUS ? SMOTE_MIN(radius, distances[i]) : radius;
    }
    while (radius < MOST_RADIUS && radius * LEAST_GAP < sample->extent) {
        double farthest_inside = 0, nearest_outside = INFINITY;
        size_t inside = 0;
        for (size_t i = 0; i < sample->count; i++) {
            if (distances[i] <= radius * LEAST_GAP) {
                farthest_inside = SMOTE_MAX(farthest_inside, distances[i]);
                inside++;
            } else {
                nearest_outside = SMOTE_MIN(nearest_outside, distances[i]);
            }
        }
        if (farthest_inside == radius && inside >= LEAST_IN_CLUSTER)
            return CORE * radius;
        radius = farthest_inside > radius ? farthest_inside : nearest_outside;
    }
    return 0;
}

static size_t cluster_holding(const Metric *metric, const Points *references,
                              const TightCluster *clusters, size_t count, const Points *points,
                              size_t position)
{
    size_t i = 0;
    while (i < count && knn_distance(metric, references, clusters[i].centre, points, position) >
                            clusters[i].core_radius)
        i++;
    return i;
}

static void add_member(SmoteJob *job, TightCluster *cluster, uint32_t position, bool in_core)
{
    size_t last = cluster->members.count++;
    uint32_t *members =
        smote_reserve(job, (uint32_t *)cluster->members.positions, last + 1, sizeof *members);
    cluster->members.positions = members;
    if (in_core) {
        members[last] = members[cluster->core_count];
        last = cluster->core_count++;
    }
    members[last] = position;
}

static void list_members(SmoteJob *job, const KdTree *tree, TightCluster *clusters, size_t count)
{
    const Embedding *embedding = tree->embedding;
    const PointCloud *cloud = &tree->order.cloud;
    for (size_t i = 0; i < cloud->count; i++) {
        smote_check_step(job, i * 16);
        if (i + LOOK_AHEAD < cloud->count)
            prefetch_row(embedding->metric, embedding->references,
                         embedding->references->rows[cloud->positions[i + LOOK_AHEAD]]);
        for (TightCluster *cluster = clusters; cluster < clusters + count; cluster++) {
            double distance = distance_between(embedding, cluster->centre, cloud->positions[i]);
            if (distance <= MEMBERS * cluster->core_radius)
                add_member(job, cluster, cloud->positions[i], distance <= cluster->core_radius);
        }
    }
}

TightCluster *find_tight_clusters(SmoteJob *job, const KdTree *tree, size_t *count)
{
    const Embedding *embedding = tree->embedding;
    const PointCloud *cloud = &tree->order.cloud;
    ClusterSample sample = {embedding,
                            .count = SMOTE_MIN(cloud->count / POINTS_PER_SAMPLE, MOST_SAMPLE)};
    *count = 0;
    if (sample.count < LEAST_SAMPLE || embedding->farthest)
        return NULL;
    for (size_t i = 0; i < sample.count; i++)
        sample.positions[i] = cloud->positions[(2 * i + 1) * cloud->count / (2 * sample.count)];
    for (size_t axis = 0; axis < cloud->width; axis++) {
        double side = 2 * tree_box(tree, 1)[cloud->width + axis] / embedding->scale;
        sample.extent += side * side;
    }

    TightCluster *clusters = SMOTE_NEW(job, TightCluster, MOST_CLUSTERS);
    for (size_t i = 0; i < sample.count && *count < MOST_CLUSTERS; i += CENTRE_STEP) {
        smote_check(job);
        uint32_t centre = sample.positions[i];
        if (cluster_holding(embedding->metric, embedding->references, clusters, *count,
                            embedding->references, centre) < *count)
            continue;
        double radius = core_radius_around(&sample, centre);
        if (radius > 0)
            clusters[(*count)++] = (TightCluster){centre, .core_radius = radius};
    }
    if (*count > 0)
        list_members(job, tree, clusters, *count);
    return clusters;
}

/* Whether the core has k references for any query, which may be one of its rows. */
static bool has_enough(SmoteJob *job, const Search *search, const TightCluster *cluster)
{
    uint32_t *rows = SMOTE_NEW(job, uint32_t, search->k + 1);
    size_t count = 0;
    for (size_t i = 0; i < cluster->core_count && count <= search->k; i++) {
        smote_check_step(job, i);
        uint32_t position = cluster->members.positions[i];
        if (search->excluded && search->excluded[position])
            continue;
        rows[count] = search->references.rows[position];
        size_t first = 0;
        while (rows[first] != rows[count])
            first++;
        count += first == count;
    }
    return count > search->k;
}

/* A query in a core has k references within two radii, so they are within three of the centre. */
const Subset *assign_to_clusters(SmoteJob *job, const Search *search, const TightCluster *clusters,
                                 size_t count)
{
    bool usable[MOST_CLUSTERS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        usable[i] = has_enough(job, search, &clusters[i]);
    Subset *assigned = SMOTE_NEW(job, Subset, count + 1);
    uint32_t *lists[MOST_CLUSTERS + 1] = {0};
    for (uint32_t query = 0; query < search->queries.count; query++) {
        smote_check_step(job, (size_t)query * 16);
        if (query + LOOK_AHEAD < search->queries.count)
            prefetch_row(search->metric, &search->queries,
                         search->queries.rows[query + LOOK_AHEAD]);
        size_t i = cluster_holding(search->metric, &search->references, clusters, count,
                                   &search->queries, query);
        i = usable[i] ? i : count;
        assigned[i].positions = SMOTE_RESERVE(job, lists[i], assigned[i].count + 1);
        lists[i][assigned[i].count++] = query;
    }
    return assigned;
}
