/* Histograms of a tree's node, and the best split that one of them offers. */
#ifndef SMOTE_SPLIT_H
#define SMOTE_SPLIT_H

#include "models/tree.h"

/* A row's bin is first[row * stride]. */
typedef struct BinnedColumn {
    const uint8_t *first;
    size_t stride;
} BinnedColumn;

static inline BinnedColumn binned_column(const BinnedRows *inputs, size_t column)
{
    return inputs->transposed ? (BinnedColumn){inputs->transposed + column * inputs->rows, 1}
                              : (BinnedColumn){inputs->bins + column, inputs->columns};
}

/*
 * Sums over rows are `width` doubles: the weight, then each weighted target. A column's histogram
 * has such sums for each of its BIN_COUNT bins.
 */
typedef struct SplitSearch {
    const BinnedRows *inputs;
    const TreeTargets *targets;
    size_t width;
    uint32_t *class_slots; /* if the targets are classes: where each has its sum */
    const uint32_t *rows;  /* of the node */
    size_t count;
    double *totals, *left; /* the node's weight and means, and space for one side's sums */
    double least_weight;   /* of a side */

    TreeSplit best;
    double gain; /* the fall in squared error, over the node's weight; negative until there is a
                    split */
} SplitSearch;

/* Fills in `totals` from the rows. For classes, narrows `width` to those in the node. */
void split_sum_rows(SplitSearch *search);

/* Tries one column. `histogram` is scratch space, all zero before and after. */
void split_try_column(SplitSearch *search, uint32_t column, double *histogram);

/* For a single target: fills one histogram for each column, in one pass over the rows. */
void split_fill_histograms(const SplitSearch *search, double *histograms, Pace *pace);
/* Fills in `totals` from one of them. */
void split_sum_histogram(SplitSearch *search, const double *histogram, size_t bins);
/* Tries every column. `bin_counts` bounds the bins that each uses. */
void split_try_histograms(SplitSearch *search, const double *histograms,
                          const uint16_t *bin_counts);

#endif
