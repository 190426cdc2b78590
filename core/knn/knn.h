/* Exact k nearest neighbours. The answer never depends on the method, kernel or threads. */
#ifndef SMOTE_KNN_H
#define SMOTE_KNN_H

#include "support/threads.h"

/*
 * The squared distance between two points is the sum of ((a - b) * weight)^2 over their numbers,
 * plus `mismatch` for each category in which their codes differ. Numbers, their differences and
 * the weights are finite, but may be of any magnitude; a sum may overflow to infinity.
 */
typedef struct Metric {
    size_t numbers, categories; /* either or both may be 0 */
    const double *weights;      /* one per number; 0 leaves it out */
    double mismatch;
    const bool *assumed_unequal; /* optional: the categories that count as differing in any pair */
} Metric;

static inline bool is_assumed_unequal(const Metric *metric, size_t category)
{
    return metric->assumed_unequal && metric->assumed_unequal[category];
}

/* Some rows of two row-major matrices. A point's position is its place in `rows`. */
typedef struct Points {
    const double *numbers;
    const uint32_t *codes; /* any values; a column may have millions of different ones */
    const uint32_t *rows;
    size_t count;
} Points;

typedef struct Neighbor {
    double distance;   /* squared */
    uint32_t position; /* among the references */
} Neighbor;

/*
 * Receives one query's neighbours, best first, with ties going to the lower position. There are
 * fewer than k only if the references run out. It runs as a task does (support/threads.h), once
 * for each query, in any order.
 */
typedef void NeighborVisitor(void *context, size_t query_position, const Neighbor *neighbors,
                             size_t count);

/*
 * Gives a query's shortlist: at most k neighbours, nearest first. Returns how many. It runs as a
 * task does.
 */
typedef size_t ShortlistGetter(void *context, size_t query_position, Neighbor *shortlist);

typedef struct Search {
    const Metric *metric;
    /* Where both use the same matrices, a row is not its own neighbour; its duplicate can be. */
    Points references, queries;
    size_t k;
    bool farthest;        /* the k farthest instead, farthest first */
    const bool *excluded; /* optional: for each reference, whether to leave it out */
    /*
     * Optional, for a caller that asks only which of some neighbours are among the k nearest. The
     * visitor then receives just those. They count as references even if they are excluded. It is
     * quicker, since the search looks no farther than the last of them that is still in the
     * running.
     */
    ShortlistGetter *shortlist;
    NeighborVisitor *visit;
    void *context;
} Search;

/* Builds an index, searches it and frees it. */
void knn_search(SmoteJob *job, const Search *search);

typedef struct KnnIndex KnnIndex;

/*
 * For several searches of the same references. `expected_queries`, a guess at their total, decides
 * how much preparation is worth while. The arrays behind `metric` and `references` must not change
 * while the index is in use. To free it, use smote_mark() and smote_release().
 */
const KnnIndex *knn_index_new(SmoteJob *job, const Metric *metric, const Points *references,
                              size_t expected_queries);

/*
 * As knn_search(), but the search's `metric`, `references` and `farthest` are ignored. Queries are
 * several times cheaper in batches of hundreds than one by one.
 */
void knn_index_search(SmoteJob *job, const KnnIndex *index, const Search *search);

/* The squared distance that decides, between the points at two positions. */
double knn_distance(const Metric *metric, const Points *a, size_t a_position, const Points *b,
                    size_t b_position);

#endif
