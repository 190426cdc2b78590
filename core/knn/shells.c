#include "knn/shells.h"

#include "knn/kd_order.h"
#include "support/memory.h"
#include "support/sort.h"
#include "support/vector.h"

enum {
    SAMPLE = 512,
    TRIAL_QUERIES = 48,
    /* With less, boxes do better, or the sample would cost more than it could save. */
    LEAST_WIDTH = 32,
    LEAST_REFERENCES = 4 * SAMPLE,
    LEAST_QUERIES = 10 * TRIAL_QUERIES,
};

/* Of the points that lie inside a typical neighbour. Without hubs it is a half. */
static const double MOST_INNER_SHARE = 0.25;

static size_t nearest_in_sample(const PointCloud *cloud, size_t query)
{
    size_t nearest = 0;
    float least = INFINITY;
    for (size_t i = 0; i < SAMPLE; i++) {
        float distance = squared_distance(cloud_sample(cloud, query, SAMPLE),
                                          cloud_sample(cloud, i, SAMPLE), cloud->width);
        if (i != query && distance < least) {
            least = distance;
            nearest = i;
        }
    }
    return nearest;
}

static bool has_hubs(SmoteJob *job, const PointCloud *cloud, const float *centre)
{
    float radii[SAMPLE];
    for (size_t i = 0; i < SAMPLE; i++)
        radii[i] = squared_distance(cloud_sample(cloud, i, SAMPLE), centre, cloud->width);
    size_t inside = 0;
    for (size_t query = 0; query < TRIAL_QUERIES; query++) {
        smote_check(job);
        float radius = radii[nearest_in_sample(cloud, query * SAMPLE / TRIAL_QUERIES)];
        for (size_t i = 0; i < SAMPLE; i++)
            inside += radii[i] <= radius;
    }
    return (double)inside < MOST_INNER_SHARE * TRIAL_QUERIES * SAMPLE;
}

static void order_by_radius(SmoteJob *job, const PointCloud *cloud, const float *centre)
{
    uint64_t *radii = SMOTE_NEW(job, uint64_t, cloud->count);
    for (uint32_t i = 0; i < cloud->count; i++) {
        smote_check_step(job, (size_t)i * 16);
        radii[i] = sort_key_of(
            squared_distance(cloud->coordinates + i * cloud->width, centre, cloud->width));
    }
    sort_cloud(job, cloud, radii);
}

bool order_in_shells(SmoteJob *job, const PointCloud *references, size_t queries)
{
    if (references->width < LEAST_WIDTH || references->count < LEAST_REFERENCES ||
        queries < LEAST_QUERIES)
        return false;
    SmoteMark mark = smote_mark(job);
    float *centre = SMOTE_NEW(job, float, references->width);
    for (size_t i = 0; i < SAMPLE; i++)
        for (size_t axis = 0; axis < references->width; axis += 4)
            *(Float4 *)(centre + axis) +=
                *(const Float4 *)(cloud_sample(references, i, SAMPLE) + axis) / SAMPLE;
    bool ordered = has_hubs(job, references, centre);
    if (ordered)
        order_by_radius(job, references, centre);
    smote_release(job, mark);
    return ordered;
}
