/* Places bundles of rows, such as groups, into parts that each want so many rows of each class. */
#ifndef SMOTE_PACKING_H
#define SMOTE_PACKING_H

#include "sample/sample.h"

/* A stratum is a class. The last one holds the rows that have no label. */
static inline size_t stratum_of(const Sample *sample, size_t row)
{
    return SMOTE_MIN(sample_class(sample, row), sample->table->class_count);
}

typedef struct Quotas {
    size_t strata, parts;
    double *rows; /* by stratum, then part */
} Quotas;

/*
 * Rows with equal `bundles` get one part, and a row with 0 keeps the part that it has. Above all it
 * tries to give each part a row of each class, and the first part before the others.
 */
void pack_bundles(const Sample *sample, const uint64_t *bundles, const Quotas *quotas,
                  uint64_t seed, uint8_t *parts);

#endif
