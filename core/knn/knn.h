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
} Metric;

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

enum {
    SEVERAL_GROUPS = -1
};

/*
 * For a caller who knows each query's nearest in its own group, its kin, and asks only which of
 * those are among the nearest of all. Past the last that is, the search may return any references
 * that are nearer than the next.
 */
typedef struct Kinship {
    const uint16_t *groups; /* of the references, by position */
    int query_group;        /* or SEVERAL_GROUPS */
    /* Runs as a task. Gives the positions of k kin, nearest first, or of all there are: one at
     * least. Returns how many. */
    size_t (*list_kin)(void *context, size_t query_position, uint32_t *positions);
} Kinship;

typedef struct Search {
    const Metric *metric;
    /* Where both use the same matrices, a row is not its own neighbour; its duplicate can be. */
    Points references, queries;
    size_t k;
    bool farthest;          /* the k farthest instead, farthest first */
    const Kinship *kinship; /* or NULL */
    NeighborVisitor *visit;
    void *context;

} Search;

/* Frees all that it allocates before it returns. */
void knn_search(SmoteJob *job, const Search *search);

/* The squared distance that decides, between the points at two positions. */
double knn_distance(const Metric *metric, const Points *a, size_t a_position, const Points *b,
                    size_t b_position);

#endif
