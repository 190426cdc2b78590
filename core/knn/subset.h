/* Some of the references, or some of the queries. */
#ifndef SMOTE_KNN_SUBSET_H
#define SMOTE_KNN_SUBSET_H

#include "support/job.h"

typedef struct Subset {
    const uint32_t *positions; /* NULL stands for 0, 1, 2 and so on */
    size_t count;
} Subset;

static inline uint32_t subset_position(Subset subset, size_t index)
{
    return subset.positions ? subset.positions[index] : (uint32_t)index;
}

#endif
