/* The ways to search. knn_search() picks one by the job's size; tests try each. */
#ifndef SMOTE_KNN_METHOD_H
#define SMOTE_KNN_METHOD_H

#include "knn/exact.h"
#include "knn/kernel.h"
#include "support/pace.h"

typedef enum Method {
    METHOD_PLAIN,
    METHOD_TREE,
    METHOD_ROTATED_TREE, /* rotates only if the columns are correlated */
} Method;

void knn_search_by(SmoteJob *job, const Search *search, Method method);

/* These need a query, a reference and k above 0, and leave their memory to the caller. */
void search_plainly(SmoteJob *job, const Search *search);
void search_tree(SmoteJob *job, const Search *search, const Kernel *kernel, bool may_rotate);

/* Offers every reference to each of `count` rankings. */
void rank_plainly(const Search *search, Ranking *rankings, const uint32_t *query_rows, size_t count,
                  Pace *pace);

#endif
