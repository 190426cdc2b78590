/*
 * Orders a cloud as the leaves of a complete k-d tree. Node 1 is the root, and node n has the
 * children 2n and 2n + 1.
 */
#ifndef SMOTE_KNN_KD_ORDER_H
#define SMOTE_KNN_KD_ORDER_H

#include "knn/embedding.h"

typedef struct KdOrder {
    PointCloud cloud;
    size_t unit; /* every leaf starts at a multiple of this */
    int depth;
    size_t leaves;  /* 2^depth, which is also the first leaf's node */
    uint32_t *axes; /* along which each inner node is split */
} KdOrder;

/* No leaf gets more than `most_units`, which is at least 2, and none is empty. */
KdOrder kd_order(SmoteJob *job, PointCloud cloud, size_t unit, size_t most_units);
/* The same leaves, but the points stay where they are and there are no axes. */
KdOrder kd_order_as_given(PointCloud cloud, size_t unit, size_t most_units);

/* Orders the points by a key for each, and the keys with them. */
void sort_cloud(SmoteJob *job, const PointCloud *cloud, uint64_t *keys);

/* The first point of a leaf, counting leaves from 0, which is also the end of the one before. */
static inline size_t leaf_start(const KdOrder *order, size_t leaf)
{
    size_t units = (order->cloud.count + order->unit - 1) / order->unit;
    return SMOTE_MIN((leaf * units >> order->depth) * order->unit, order->cloud.count);
}

#endif
