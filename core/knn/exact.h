/* What decides every answer: the distance in doubles, and each query's ranking of references. */
#ifndef SMOTE_KNN_EXACT_H
#define SMOTE_KNN_EXACT_H

#include "knn/knn.h"
#include "knn/ranked.h"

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
    for (size_t i = 0; i < SMOTE_MIN(metric->numbers, 128); i += 8)
        __builtin_prefetch(points->numbers + row * metric->numbers + i);
    if (metric->numbers)
        __builtin_prefetch(points->numbers + (row + 1) * metric->numbers - 1);
    if (metric->categories)
        __builtin_prefetch(points->codes + row * metric->categories);
}

#define NO_POSITION UINT32_MAX

/*
 * One query's best references so far. Newcomers pile up behind the best k, and are weeded out a
 * pile at a time: for a large k that costs half of what a heap does.
 */
typedef struct Ranking {
    Ranked bar; /* that a newcomer must beat: the kth best when last weeded, or at NO_POSITION */
    size_t count;
    bool weeded; /* at least once; until then its bar is a poor one */
    Ranked *entries;
    Ranked *spare; /* shared with the others of its worker */

    /* Only with a Kinship. */
    Ranked *kin; /* those not yet ruled out */
    size_t kin_count;
    uint16_t group;
} Ranking;

/* The entries that one has room for. */
static inline size_t ranking_room(const Search *search)
{
    return 2 * search->k;
}

Ranking *rankings_new(SmoteJob *job, const Search *search, size_t count);
void ranking_start(const Search *search, Ranking *ranking, size_t query_position);
/* Offers some references, by their positions, to the ranking of the query in `query_row`. */
void ranking_offer(const Search *search, Ranking *ranking, uint32_t query_row,
                   const uint32_t *positions, size_t count);
/* A distance that a newcomer must match or beat to matter; negative if none can. */
double ranking_threshold(const Search *search, const Ranking *ranking);
/* Sorts the best k into `neighbors`, and hands those to the search's visitor. */
void ranking_finish(const Search *search, Ranking *ranking, Neighbor *neighbors,
                    size_t query_position);

#endif
