/* What decides every answer: the distance in doubles, and each query's ranking of references. */
#ifndef SMOTE_KNN_EXACT_H
#define SMOTE_KNN_EXACT_H

#include "knn/knn.h"

/* Rough nanoseconds for one distance. */
static inline size_t distance_work(const Metric *metric)
{
    return 4 + (metric->numbers + metric->categories) / 4;
}

/* Rough nanoseconds to fill, or to sort, one query's ranking. */
static inline size_t ranking_work(const Search *search)
{
    return 64 * search->k;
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

/* A neighbour whose key orders as its distance does, or for the farthest the other way. */
typedef struct Ranked {
    uint64_t key;
    uint32_t position;
} Ranked;

/* A ranking is a heap of k with the worst on top. Until it fills, that has this position. */
#define NO_POSITION UINT32_MAX

void ranking_start(const Search *search, Ranked *ranking);
/* Offers some references, by their positions, to the ranking of the query in `query_row`. */
void ranking_offer(const Search *search, Ranked *ranking, uint32_t query_row,
                   const uint32_t *positions, size_t count);
/* The distance that a reference must match or beat. */
double ranking_threshold(const Search *search, const Ranked *ranking);
/* Sorts the ranking into `neighbors`, and hands those to the search's visitor. */
void ranking_finish(const Search *search, Ranked *ranking, Neighbor *neighbors,
                    size_t query_position);

#endif
