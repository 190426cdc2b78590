/* The inside of an index, and the algorithms that search it. */
#ifndef SMOTE_KNN_INDEX_H
#define SMOTE_KNN_INDEX_H

#include "knn/clusters.h"
#include "knn/exact.h"

typedef enum KnnAlgorithm {
    KNN_BRUTE_FORCE,
    KNN_TREE,
    KNN_ROTATED_TREE, /* rotates only if the columns are correlated */
} KnnAlgorithm;

struct KnnIndex {
    Metric metric;
    Points references;
    bool farthest;
    Subset indexed;
    const KdTree *tree;        /* NULL for brute force */
    const uint32_t *next_copy; /* see copies.h */
    TightCluster *clusters;
    size_t cluster_count;
};

/*
 * Indexes the references that `search` does not exclude. The public functions choose the algorithm
 * by the job's size; tests try each.
 */
const KnnIndex *knn_index_build(SmoteJob *job, const Search *search, KnnAlgorithm algorithm);

/* These need a query, a reference and k above 0, and leave their memory to the caller. */
void search_by_brute_force(SmoteJob *job, const Search *search, Subset references);
void search_tree(SmoteJob *job, const Search *search, const KdTree *tree, const uint32_t *next_copy,
                 Subset queries);

#endif
