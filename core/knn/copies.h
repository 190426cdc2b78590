/*
 * Keeps a table full of duplicates from costing quadratic time. Only the first of some identical
 * references is indexed. The others follow it in a chain: `next_copy` gives, for each position,
 * the next higher one of its chain, or 0 at the end.
 */
#ifndef SMOTE_KNN_COPIES_H
#define SMOTE_KNN_COPIES_H

#include "knn/embedding.h"

/*
 * Takes copies out of a cloud that is in order of position. Returns `next_copy`, or NULL if it
 * found none.
 */
const uint32_t *chain_copies(SmoteJob *job, const Embedding *embedding, PointCloud *cloud);

/* The chains without the references that a search excludes. Accepts NULL. */
const uint32_t *skip_excluded_copies(SmoteJob *job, const Search *search,
                                     const uint32_t *next_copy);

#endif
