/*
 * In many dimensions a split on one axis cuts through nearly every cluster, and scatters a query's
 * neighbours over many blocks, each of which must be scored in full. Ordering the points by the
 * nearest of some sample points, the pivots, keeps clusters together.
 */
#ifndef SMOTE_KNN_PIVOTS_H
#define SMOTE_KNN_PIVOTS_H

#include "knn/embedding.h"

typedef struct Pivots Pivots;

/* Orders the references by pivot and returns the pivots, or NULL if that would not pay. */
const Pivots *order_by_pivots(SmoteJob *job, const Kernel *kernel, const PointCloud *references,
                              size_t queries);

/* Orders queries likewise. Gives each the place, among the references, where it should start. */
void order_queries_by_pivots(SmoteJob *job, const Pivots *pivots, const PointCloud *queries,
                             uint64_t *homes);

#endif
