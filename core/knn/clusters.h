/*
 * Floats and grids that span the whole table cannot tell apart the points of a cluster that is far
 * smaller: a town on a map, or every ordinary row beside a huge outlier. Such a cluster gets a tree
 * of its own, which answers the queries at its core.
 */
#ifndef SMOTE_KNN_CLUSTERS_H
#define SMOTE_KNN_CLUSTERS_H

#include "knn/tree.h"

enum {
    MOST_CLUSTERS = 64
};

typedef struct TightCluster {
    uint32_t centre;    /* a reference */
    double core_radius; /* squared */
    /* The references within a little over three radii. Those of the core come first. */
    Subset members;
    size_t core_count;
    const KdTree *tree; /* left for the caller to build */
} TightCluster;

/* Looks for them in a sample of the tree's points. */
TightCluster *find_tight_clusters(SmoteJob *job, const KdTree *tree, size_t *count);

/*
 * Gives, for each cluster, the queries whose k nearest must be among its members; and last, those
 * that are left.
 */
const Subset *assign_to_clusters(SmoteJob *job, const Search *search, const TightCluster *clusters,
                                 size_t count);

#endif
