#include "knn/pivots.h"

#include "knn/kd_order.h"
#include "support/memory.h"
#include "support/vector.h"

enum {
    PIVOT_WIDTH = 64, /* the leading coordinates, by which the nearest is chosen */
    POINTS_PER_PIVOT = 16,
    LEAST_PIVOTS = 64,
    MOST_PIVOTS = 1024,
};

struct Pivots {
    const Kernel *kernel;
    size_t count; /* a multiple of PANEL */
    float *panels, *half_norms;
    uint32_t *middles; /* of each one's references */
};

typedef struct PivotSearch {
    const Pivots *pivots;
    const PointCloud *cloud;
    uint64_t *nearest;
} PivotSearch;

/* Each pivot is followed by the nearest of those left, so that a cluster's pivots stay together. */
static void choose_pivots(SmoteJob *job, const PointCloud *references, Pivots *pivots)
{
    static const float ORIGIN[PIVOT_WIDTH];
    const float **points = SMOTE_NEW(job, const float *, pivots->count);
    for (size_t i = 0; i < pivots->count; i++)
        points[i] = cloud_sample(references, i, pivots->count);
    for (size_t i = 0; i < pivots->count; i++) {
        smote_check(job);
        float least = INFINITY;
        for (size_t j = i + 1; j < pivots->count; j++) {
            const float *point = points[j];
            float distance = squared_distance(points[i], point, PIVOT_WIDTH);
            if (distance < least) {
                least = distance;
                points[j] = points[i + 1];
                points[i + 1] = point;
            }
        }
        pivots->half_norms[i] = squared_distance(points[i], ORIGIN, PIVOT_WIDTH) / 2;
        for (size_t axis = 0; axis < PIVOT_WIDTH; axis++)
            pivots->panels[panel_place(axis, i, PIVOT_WIDTH)] = points[i][axis];
    }
    smote_free(job, (void *)points);
}

static void assign_block(void *context, size_t block, int worker)
{
    const PivotSearch *search = context;
    const Pivots *pivots = search->pivots;
    const PointCloud *cloud = search->cloud;
    size_t count = SMOTE_MIN(BLOCK, cloud->count - block * BLOCK);
    float products[BLOCK][PANEL], best[BLOCK];
    for (size_t first = 0; first < pivots->count; first += PANEL) {
        pivots->kernel->multiply(cloud->coordinates + block * BLOCK * cloud->width, BLOCK,
                                 cloud->width, pivots->panels + first * PIVOT_WIDTH, PIVOT_WIDTH,
                                 products);
        const float *half_norms = pivots->half_norms + first;
        for (size_t point = 0; point < count; point++) {
            int32_t nearer = first == 0;
            best[point] = nearer ? INFINITY : best[point];
            for (size_t i = 0; i < PANEL; i++)
                nearer += half_norms[i] - products[point][i] < best[point];
            for (size_t i = 0; i < PANEL && nearer; i++) {
                if (half_norms[i] - products[point][i] >= best[point])
                    continue;
                best[point] = half_norms[i] - products[point][i];
                search->nearest[block * BLOCK + point] = first + i;
            }
        }
    }
}

/* Leaves each point's pivot in `nearest`. */
static void sort_by_pivot(SmoteJob *job, const Pivots *pivots, const PointCloud *cloud,
                          uint64_t *nearest)
{
    int workers = smote_workers(job, (double)cloud->count * (double)pivots->count * 2);
    smote_parallel(job, workers, (cloud->count - 1) / BLOCK + 1, assign_block,
                   &(PivotSearch){pivots, cloud, nearest});
    sort_cloud(job, cloud, nearest);
}

const Pivots *order_by_pivots(SmoteJob *job, const Kernel *kernel, const PointCloud *references,
                              size_t queries)
{
    size_t count = SMOTE_MIN(references->count, queries) / POINTS_PER_PIVOT / PANEL * PANEL;
    if (references->width < PIVOT_WIDTH || count < LEAST_PIVOTS)
        return NULL;
    count = SMOTE_MIN(count, MOST_PIVOTS);
    Pivots *pivots = SMOTE_NEW(job, Pivots, 1);
    *pivots = (Pivots){kernel, count, SMOTE_NEW(job, float, count *PIVOT_WIDTH),
                       SMOTE_NEW(job, float, count), SMOTE_NEW(job, uint32_t, count)};
    choose_pivots(job, references, pivots);
    uint64_t *nearest = SMOTE_NEW(job, uint64_t, references->count);
    sort_by_pivot(job, pivots, references, nearest);
    for (size_t pivot = 0, end = 0; pivot < count; pivot++) {
        size_t start = end;
        while (end < references->count && nearest[end] == pivot)
            end++;
        pivots->middles[pivot] = (uint32_t)((start + end) / 2);
    }
    smote_free(job, nearest);
    return pivots;
}

void order_queries_by_pivots(SmoteJob *job, const Pivots *pivots, const PointCloud *queries,
                             uint64_t *homes)
{
    sort_by_pivot(job, pivots, queries, homes);
    for (size_t i = 0; i < queries->count; i++)
        homes[i] = pivots->middles[homes[i]];
}
