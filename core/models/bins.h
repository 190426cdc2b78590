/* Turns rows into the bytes that a tree reads. */
#ifndef SMOTE_BINS_H
#define SMOTE_BINS_H

#include "models/levels.h"
#include "models/tree.h"

/* The upper edge of each bin of a number. */
typedef struct Cuts {
    double edges[BIN_COUNT];
} Cuts;

/* At most `bin_count` bins, with even shares of the `values`, which are finite and in any order. */
void cuts_learn(SmoteJob *job, const double *values, size_t count, size_t bin_count, Cuts *cuts);

static inline uint8_t bin_of(const Cuts *cuts, double value)
{
    size_t bin = 0;
#pragma GCC unroll 8
    for (size_t step = BIN_COUNT / 2; step > 0; step /= 2)
        bin += step * (cuts->edges[bin + step - 1] < value);
    return (uint8_t)bin;
}

/*
 * How a classifier's inputs become columns: the numbers, then the target encodings of categories
 * with many levels, then each category's commonest levels.
 */
typedef struct Binning Binning;

/* Also fills in `binned` with the training rows. */
Binning *binning_learn(SmoteJob *job, const Examples *train, BinnedRows *binned);
/* For rows other than the training rows. */
BinnedRows binning_apply(SmoteJob *job, const Binning *binning, const Inputs *inputs);

#endif
