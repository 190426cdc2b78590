/*
 * The design matrix of a linear model. Numbers and two-valued categories are standardised; a wider
 * category has a 0/1 term for each level, stored as the number of the term that is 1.
 *
 * Rows are held in blocks, column by column, so that plain loops of fixed length vectorise without
 * reordering any sum.
 */
#ifndef SMOTE_DESIGN_H
#define SMOTE_DESIGN_H

#include "models/levels.h"
#include "models/softmax.h"

/* What the training rows teach about the terms. The standardised ones come first. */
typedef struct Encoding {
    size_t terms, standardised, wide_categories;
    struct Standard *standards;
    Levels *levels;
    double *mean_squares; /* by term */
} Encoding;

typedef struct Design {
    const Encoding *encoding;
    size_t rows, blocks;
    float *values;
    uint32_t *hot_terms;
} Design;

Encoding encoding_learn(SmoteJob *job, const Inputs *train);
Design design_encode(SmoteJob *job, const Encoding *encoding, const Inputs *inputs);

static inline size_t design_block_size(const Design *design, size_t block)
{
    return SMOTE_MIN((size_t)BLOCK_ROWS, design->rows - block * BLOCK_ROWS);
}

/* products = start + block × weights */
void design_multiply(const Design *design, size_t block, const double *weights, double start,
                     double *restrict products);
/* sums += transposed block × factors */
void design_accumulate(const Design *design, size_t block, const double *factors, double *sums);

double block_sum(const BlockColumn column);
double dot_product(const double *a, const double *b, size_t count);

#endif
