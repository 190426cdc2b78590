/* From logits to probabilities, a block of rows at a time, with the same bits on every CPU. */
#ifndef SMOTE_SOFTMAX_H
#define SMOTE_SOFTMAX_H

#include "support/job.h"

enum {
    BLOCK_ROWS = 128
};

/* One value for each row of a block. Plain loops of this fixed length vectorise. */
typedef double BlockColumn[BLOCK_ROWS];

static inline size_t blocks_of(size_t rows)
{
    return (rows + BLOCK_ROWS - 1) / BLOCK_ROWS;
}

/* For each row of a block, the logarithm of its summed exponentials is largest + log(total). */
typedef struct Normaliser {
    BlockColumn largest, total;
} Normaliser;

/* Converts one column for each class in place. Of two classes, the first's logit counts as 0. */
void softmax(size_t class_count, BlockColumn *columns, Normaliser *norm);

/* The same, and copies out a row of probabilities for each of the first `rows`. */
void block_scores(size_t class_count, BlockColumn *logits, size_t rows, double *scores);

#endif
