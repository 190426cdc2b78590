/* What decides every answer: the distance in doubles, and each query's ranking of references. */
#ifndef SMOTE_KNN_EXACT_H
#define SMOTE_KNN_EXACT_H

#include "knn/knn.h"
#include "knn/neighbor_key.h"
#include "knn/subset.h"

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

/* What the rankings of one worker share. */
typedef struct Ranker {
    const Search *search;
    const uint32_t *next_copy; /* see copies.h; may be NULL */
    NeighborKey *spare;
    Neighbor *neighbors;
} Ranker;

/*
 * One query's best references so far. New entries collect behind the best k, and are trimmed off
 * several at a time: for a large k that costs half of what a heap does.
 *
 * With a shortlist, the entries are those of it that are still among the best k. Other references
 * are only counted.
 */
typedef struct Ranking {
    NeighborKey cutoff; /* that a new entry must beat; at NO_POSITION until there are k */
    const Ranker *ranker;
    NeighborKey *entries;
    uint32_t
        *ahead; /* for each entry of a shortlist, the references between it and the one before */
    uint32_t count, all_ahead;
    uint32_t query, query_row;
    bool settled; /* false while the cutoff is too loose to pick candidates by */
} Ranking;

/* The entries that a ranking has room for. */
static inline size_t ranking_room(const Search *search)
{
    return 2 * search->k;
}

Ranking *rankings_new(SmoteJob *job, const Search *search, const uint32_t *next_copy, size_t count);
void ranking_start(Ranking *ranking, size_t query_position);
/* Measures some references, given by position, and their copies. None may be offered twice. */
void ranking_offer(Ranking *ranking, const uint32_t *positions, size_t count);
/* A distance that a reference must match or beat to matter; negative if none can. */
double ranking_threshold(const Ranking *ranking);
/* Hands the best k, in order, to the search's visitor. */
void ranking_finish(Ranking *ranking);

#endif
