/* Histograms of a tree's node, and the best split that one of them offers. */
#ifndef SMOTE_SPLIT_H
#define SMOTE_SPLIT_H

#include "models/tree.h"

/*
 * Sums over rows are `width` doubles: the weight, then each weighted target. A column's histogram
 * has such sums for each of its BIN_COUNT bins.
 */
typedef struct SplitSearch {
    const BinnedRows *inputs;
    const TreeTargets *targets;
    size_t width;
    const uint32_t *rows; /* of the node */
    size_t count;
    double *totals, *left; /* the node's sums, and space for those of one side */
    double least_weight;   /* of a side */

    TreeSplit best;
    /* The squared error is least where this, the sum of target² / weight over both sides, is most.
     * Negative until there is a split. */
    double score;
} SplitSearch;

/* Fills in `totals` from the rows. */
void split_sum_rows(SplitSearch *search);

/* Tries one column. `histogram` is scratch space, all zero before and after. */
void split_try_column(SplitSearch *search, uint32_t column, double *histogram);

/* For a single target: fills one histogram for each column, in one pass over the rows. */
void split_fill_histograms(const SplitSearch *search, double *histograms, Pace *pace);
/* Fills in `totals` from such histograms. */
void split_sum_histogram(SplitSearch *search, const double *histograms);
/* Tries every column. `bin_counts` bounds the bins that each uses. */
void split_try_histograms(SplitSearch *search, const double *histograms,
                          const uint16_t *bin_counts);

#endif
