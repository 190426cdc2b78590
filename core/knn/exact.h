/* What decides every answer: the distance in doubles, and each query's ranking of references. */
#ifndef SMOTE_KNN_EXACT_H
#define SMOTE_KNN_EXACT_H

#include "knn/knn.h"
#include "knn/vector.h"

static inline Double2 squared_gaps(const double *a, const double *b, const double *weights)
{
    Double2 gaps = (*(const Double2 *)a - *(const Double2 *)b) * *(const Double2 *)weights;
    return gaps * gaps;
}

static inline double number_distance(const double *a, const double *b, const Metric *metric)
{
    Double2 low = {0}, high = {0};
    size_t i = 0;
    for (; i + 4 <= metric->numbers; i += 4) {
        low += squared_gaps(a + i, b + i, metric->weights + i);
        high += squared_gaps(a + i + 2, b + i + 2, metric->weights + i + 2);
    }
    low += high;
    double sum = low[0] + low[1];
    for (; i < metric->numbers; i++) {
        double gap = (a[i] - b[i]) * metric->weights[i];
        sum += gap * gap;
    }
    return sum;
}

static inline int32_t count_mismatches(const uint32_t *a, const uint32_t *b, size_t count)
{
    Int4 lanes = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4)
        lanes -= *(const Int4 *)(a + i) != *(const Int4 *)(b + i);
    int32_t mismatches = lanes[0] + lanes[1] + lanes[2] + lanes[3];
    for (; i < count; i++)
        mismatches += a[i] != b[i];
    return mismatches;
}

__attribute__((always_inline)) static inline double
row_distance(const Metric *metric, const Points *a, size_t a_row, const Points *b, size_t b_row)
{
    size_t numbers = metric->numbers, categories = metric->categories;
    double sum = 0;
    if (numbers)
        sum = number_distance(a->numbers + a_row * numbers, b->numbers + b_row * numbers, metric);
    if (categories)
        sum += metric->mismatch * count_mismatches(a->codes + a_row * categories,
                                                   b->codes + b_row * categories, categories);
    return sum;
}

/* Rough nanoseconds for one distance. */
static inline size_t distance_work(const Metric *metric)
{
    return 4 + (metric->numbers + metric->categories) / 4;
}

/* Rows come in no order that the CPU could foresee. */
__attribute__((always_inline)) static inline void prefetch_row(const Metric *metric,
                                                               const Points *points, size_t row)
{
    for (size_t i = 0; i < SMOTE_MIN(metric->numbers, 32); i += 8)
        __builtin_prefetch(points->numbers + row * metric->numbers + i);
    if (metric->numbers)
        __builtin_prefetch(points->numbers + (row + 1) * metric->numbers - 1);
    if (metric->categories)
        __builtin_prefetch(points->codes + row * metric->categories);
}

/* Distances times this are keys, of which the lowest is the best. */
static inline double search_sign(const Search *search)
{
    return search->farthest ? -1 : 1;
}

/*
 * A ranking is a heap of k neighbours with the worst on top, and keys in place of distances.
 * Until it fills, the top's position is NO_POSITION.
 */
#define NO_POSITION UINT32_MAX

void ranking_start(const Search *search, Neighbor *ranking);
void ranking_replace_worst(Neighbor *ranking, size_t size, Neighbor neighbor);
/* Sorts the ranking and hands it to the search's visitor. */
void ranking_finish(const Search *search, Neighbor *ranking, size_t query_position);

static inline bool ranks_before(Neighbor a, Neighbor b)
{
    return (a.distance < b.distance) | ((a.distance == b.distance) & (a.position < b.position));
}

/* Returns whether the reference entered the ranking. */
__attribute__((always_inline)) static inline bool
ranking_offer(const Search *search, Neighbor *ranking, uint32_t query_row, uint32_t position)
{
    const Points *queries = &search->queries, *references = &search->references;
    uint32_t row = references->rows[position];
    double distance = row_distance(search->metric, queries, query_row, references, row);
    Neighbor neighbor = {search->farthest ? -distance : distance, position};
    if (!ranks_before(neighbor, ranking[0]))
        return false;
    if (row == query_row && queries->numbers == references->numbers &&
        queries->codes == references->codes)
        return false;
    ranking_replace_worst(ranking, search->k, neighbor);
    return true;
}

#endif
