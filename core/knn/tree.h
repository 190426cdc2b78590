/* The references as a k-d tree, each of whose leaves is quantised on a grid of its own. */
#ifndef SMOTE_KNN_TREE_H
#define SMOTE_KNN_TREE_H

#include "knn/kd_order.h"
#include "knn/pivots.h"
#include "knn/screen.h"

typedef struct KdTree {
    const Embedding *embedding;
    /* A leaf's blocks overwrite its floats. Each holds its stages, codes and screen. */
    KdOrder order;
    const Pivots *pivots; /* if the order is theirs */
    size_t boxed_width;
    Screen screen;
    size_t block_size, codes_start, screen_start; /* in Pairs */
    size_t stages, leaf_blocks;                   /* the most that any leaf has */
    float *boxes;              /* of every node; a leaf's grid is centred on its box */
    float *splits;             /* of each inner node, along its axis, if the order has axes */
    float *scales;             /* each leaf's cells per unit of distance */
    RoundingErrors *roundings; /* of each leaf, in the screen */
} KdTree;

/* Takes over the cloud. */
const KdTree *tree_build(SmoteJob *job, const Embedding *embedding, PointCloud cloud,
                         size_t expected_queries);

/*
 * Sorts queries by their home leaf, the likeliest to hold their neighbours, and writes each one's
 * to `homes`.
 */
void tree_sort_queries(SmoteJob *job, const KdTree *tree, const PointCloud *queries,
                       uint64_t *homes);

/* The child of an inner node that a query should search first. The order must have axes. */
static inline size_t tree_better_child(const KdTree *tree, size_t node, const float *query)
{
    bool right = query[tree->order.axes[node]] >= tree->splits[node];
    return 2 * node + (right != tree->embedding->farthest);
}

static inline float *tree_box(const KdTree *tree, size_t node)
{
    return tree->boxes + node * 2 * tree->embedding->width;
}

/* The Pairs that one stage of a block takes. */
static inline size_t stage_size(size_t start, size_t end)
{
    return BLOCK * (1 + (end - start) / 2);
}

#endif
