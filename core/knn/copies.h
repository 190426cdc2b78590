/* Keeps a table full of duplicates from costing quadratic time. */
#ifndef SMOTE_KNN_COPIES_H
#define SMOTE_KNN_COPIES_H

#include "knn/embedding.h"

/* Drops references that earlier copies always outrank. The cloud must be in order of position. */
void drop_surplus_copies(SmoteJob *job, const Search *search, Cloud *cloud);

#endif
