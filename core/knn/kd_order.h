/*
 * Orders a cloud as the leaves of a complete k-d tree. Node 1 is the root, and node n has the
 * children 2n and 2n + 1.
 */
#ifndef SMOTE_KNN_KD_ORDER_H
#define SMOTE_KNN_KD_ORDER_H

#include "knn/embedding.h"

typedef struct KdOrder {
    PointCloud cloud;
    int depth;
    size_t leaves;  /* 2^depth, which is also the first leaf's node */
    uint32_t *axes; /* along which each inner node is split */
} KdOrder;

/* Leaves are made of whole blocks. None is empty, or has more than `most_blocks`, at least 2. */
KdOrder kd_order(SmoteJob *job, PointCloud cloud, size_t most_blocks);
/* The same leaves, but the points stay where they are and there are no axes. */
KdOrder kd_order_as_given(PointCloud cloud, size_t most_blocks);

/* Orders the points by a key for each, and the keys with them. */
void sort_cloud(SmoteJob *job, const PointCloud *cloud, uint64_t *keys);

/* The first point of a leaf, counting leaves from 0, which is also the end of the one before. */
static inline size_t leaf_start(const KdOrder *order, size_t leaf)
{
    size_t blocks = (order->cloud.count + BLOCK - 1) / BLOCK;
    return SMOTE_MIN((leaf * blocks >> order->depth) * BLOCK, order->cloud.count);
}

/* The leaf of the point at `place` in the order. */
static inline size_t leaf_holding(const KdOrder *order, size_t place)
{
    size_t blocks = (order->cloud.count + BLOCK - 1) / BLOCK;
    return (((place / BLOCK + 1) << order->depth) - 1) / blocks;
}

#endif
