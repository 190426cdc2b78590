/*
 * Logistic regression as scikit-learn defines it with C = 1: the summed log loss plus half the
 * squared weights, intercepts aside. Two classes share one set of weights; more have one each.
 */
#include <math.h>
#include <string.h>

#include "models/design.h"
#include "models/lbfgs.h"
#include "support/memory.h"
#include "support/threads.h"

enum {
    /* Rows are summed in slices that their number alone decides, so threads change no sum. */
    MAX_SLICES = 32,
    MIN_SLICE_BLOCKS = 8,
    /* A large table is first fitted on one block in so many, which leaves few steps to take. */
    MIN_REHEARSAL_STRIDE = 4,
    MAX_REHEARSAL_STRIDE = 16,
    MIN_REHEARSAL_ROWS = 2000,
    REHEARSAL_ROWS_PER_WEIGHT = 20
};

/* On the gradient of the mean loss. scikit-learn stops at 1e-4. */
static const double TOLERANCE = 1e-5;
static const double REHEARSAL_TOLERANCE = 1e-4;

typedef struct Fit {
    SmoteJob *job;
    const Design *design;
    const uint32_t *classes;
    size_t class_count;
    size_t first_weighted; /* 1 if class 0 has no weights, else 0 */
    size_t width, size;    /* weights for one class, the intercept last, and for all */
    const double *weights;
    size_t stride, slices;
    double *observed;     /* the sum of each term over the rows of each class */
    double *slice_sums;   /* for each slice a gradient, then the loss */
    BlockColumn *scratch; /* for each worker, one for each class */
} Fit;

/* For x in [-700, 0]. libm's exp() does not vectorise, and rounds differently on some CPUs. */
static inline double portable_exp(double x)
{
    const double rounder = 0x1.8p52 + 1023; /* leaves a biased exponent in the lowest bits */
    double rounded = x * M_LOG2E + rounder;
    double r = x - (rounded - rounder) * M_LN2;
    uint64_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    bits <<= 52;
    double power;
    memcpy(&power, &bits, sizeof power);

    /* A Padé approximant, good to 13 digits. */
    double square = r * r;
    double even = 30240 + square * (3360 + square * 30);
    double odd = r * (15120 + square * (420 + square));
    return power * (even + odd) / (even - odd);
}

/* For each row of a block, the logarithm of its summed exponentials is largest + log(total). */
typedef struct Normaliser {
    BlockColumn largest, total;
} Normaliser;

static void exponentiate(double *column)
{
    for (size_t row = 0; row < BLOCK_ROWS; row++)
        column[row] = SMOTE_MAX(column[row], -700.0);
    for (size_t row = 0; row < BLOCK_ROWS; row++)
        column[row] = portable_exp(column[row]);
}

static void softmax(size_t class_count, BlockColumn *restrict columns, Normaliser *restrict norm)
{
    memcpy(norm->largest, columns[0], sizeof norm->largest);
    for (size_t c = 1; c < class_count; c++)
        for (size_t row = 0; row < BLOCK_ROWS; row++)
            norm->largest[row] = SMOTE_MAX(columns[c][row], norm->largest[row]);
    memset(norm->total, 0, sizeof norm->total);
    for (size_t c = 0; c < class_count; c++) {
        for (size_t row = 0; row < BLOCK_ROWS; row++)
            columns[c][row] -= norm->largest[row];
        exponentiate(columns[c]);
        for (size_t row = 0; row < BLOCK_ROWS; row++)
            norm->total[row] += columns[c][row];
    }
    for (size_t c = 0; c < class_count; c++)
        for (size_t row = 0; row < BLOCK_ROWS; row++)
            columns[c][row] /= norm->total[row];
}

/* The softmax of 0 and columns[1], for half the work. */
static void sigmoid(BlockColumn *restrict columns, Normaliser *restrict norm)
{
    BlockColumn odds; /* of the less likely class */
    for (size_t row = 0; row < BLOCK_ROWS; row++)
        odds[row] = -fabs(columns[1][row]);
    exponentiate(odds);
    for (size_t row = 0; row < BLOCK_ROWS; row++) {
        double logit = columns[1][row];
        norm->largest[row] = (logit + fabs(logit)) / 2;
        norm->total[row] = 1 + odds[row];
        double likelier = 1 / norm->total[row], rarer = odds[row] * likelier;
        double second = 0.5 + copysign(0.5, logit); /* 0 or 1; a branch would not vectorise */
        columns[0][row] = second * rarer + (1 - second) * likelier;
        columns[1][row] = second * likelier + (1 - second) * rarer;
    }
}

/* Fills one of `columns` for each class. */
static void find_probabilities(const Fit *fit, size_t block, BlockColumn *columns, Normaliser *norm)
{
    const double *weights = fit->weights;
    for (size_t c = fit->first_weighted; c < fit->class_count; c++, weights += fit->width)
        design_multiply(fit->design, block, weights, weights[fit->width - 1], columns[c]);
    if (fit->first_weighted)
        sigmoid(columns, norm);
    else
        softmax(fit->class_count, columns, norm);
}

/* Adds the block's terms and a 1, times its column, to each class's part of `sums`. */
static void accumulate(const Fit *fit, size_t block, BlockColumn *columns, double *sums)
{
    size_t size = design_block_size(fit->design, block);
    for (size_t c = fit->first_weighted; c < fit->class_count; c++, sums += fit->width) {
        memset(columns[c] + size, 0, (BLOCK_ROWS - size) * sizeof(double));
        design_accumulate(fit->design, block, columns[c], sums);
        sums[fit->width - 1] += block_sum(columns[c]);
    }
}

/* One logarithm serves many rows. A total is at most 2^8, so neither product overflows. */
static double sum_normalisers(Normaliser *norm, size_t size)
{
    for (size_t row = size; row < BLOCK_ROWS; row++) {
        norm->largest[row] = 0;
        norm->total[row] = 1;
    }
    double products[4] = {1, 1, 1, 1};
    for (size_t row = 0; row < BLOCK_ROWS; row += 4)
#pragma GCC unroll 4
        for (size_t lane = 0; lane < 4; lane++)
            products[lane] *= norm->total[row + lane];
    return block_sum(norm->largest) + log(products[0] * products[1]) +
           log(products[2] * products[3]);
}

static size_t blocks_in_use(const Fit *fit)
{
    return fit->design->blocks / fit->stride;
}

static void sum_slice(void *context, size_t slice, int worker)
{
    const Fit *fit = context;
    double *sums = fit->slice_sums + slice * (fit->size + 1);
    BlockColumn *columns = fit->scratch + (size_t)worker * fit->class_count;
    memset(sums, 0, (fit->size + 1) * sizeof *sums);
    size_t first = blocks_in_use(fit) * slice / fit->slices;
    size_t end = blocks_in_use(fit) * (slice + 1) / fit->slices;
    for (size_t i = first; i < end && !smote_stopping(fit->job, worker); i++) {
        size_t block = i * fit->stride;
        Normaliser norm;
        find_probabilities(fit, block, columns, &norm);
        accumulate(fit, block, columns, sums);
        sums[fit->size] += sum_normalisers(&norm, design_block_size(fit->design, block));
    }
}

/* The labels enter the loss only through these sums, so no later pass need read them. */
static void sum_observed(const Fit *fit)
{
    memset(fit->observed, 0, fit->size * sizeof *fit->observed);
    for (size_t i = 0; i < blocks_in_use(fit); i++) {
        smote_check(fit->job);
        size_t block = i * fit->stride;
        memset(fit->scratch, 0, fit->class_count * sizeof *fit->scratch);
        for (size_t row = 0; row < design_block_size(fit->design, block); row++)
            fit->scratch[fit->classes[block * BLOCK_ROWS + row]][row] = 1;
        accumulate(fit, block, fit->scratch, fit->observed);
    }
}

static int deserved_workers(const Fit *fit)
{
    const Encoding *encoding = fit->design->encoding;
    size_t row_cost = (encoding->standardised + encoding->wide_categories + 8) * fit->class_count;
    return smote_workers(fit->job, 0.5 * (double)(blocks_in_use(fit) * BLOCK_ROWS * row_cost));
}

static double mean_loss(void *context, const double *weights, double *gradient)
{
    Fit *fit = context;
    fit->weights = weights;
    smote_parallel(fit->job, deserved_workers(fit), fit->slices, sum_slice, fit);

    double rows = (double)fit->design->rows;
    double rows_in_use = SMOTE_MIN(rows, (double)(blocks_in_use(fit) * BLOCK_ROWS));
    double loss = 0;
    for (size_t i = 0; i < fit->size; i++) {
        double penalty = (i + 1) % fit->width ? weights[i] / rows : 0;
        double observed = fit->observed[i] / rows_in_use;
        gradient[i] = penalty - observed;
        loss += (penalty / 2 - observed) * weights[i];
    }
    for (size_t slice = 0; slice < fit->slices; slice++) {
        smote_check(fit->job);
        const double *sums = fit->slice_sums + slice * (fit->size + 1);
        for (size_t i = 0; i < fit->size; i++)
            gradient[i] += sums[i] / rows_in_use;
        loss += sums[fit->size] / rows_in_use;
    }
    return loss;
}

/* Without these, the weights of rare levels would take many steps to move. */
static double *guess_curvatures(const Fit *fit)
{
    const double typical_variance = 0.125; /* of a class's indicator, given the inputs */
    double *curvatures = SMOTE_NEW(fit->job, double, fit->size);
    const Encoding *encoding = fit->design->encoding;
    double penalty = 1 / (typical_variance * (double)fit->design->rows), *next = curvatures;
    for (size_t c = fit->first_weighted; c < fit->class_count; c++) {
        for (size_t term = 0; term < encoding->terms; term++)
            *next++ = encoding->mean_squares[term] + penalty;
        *next++ = 1 + penalty;
    }
    return curvatures;
}

static void learn_weights(Fit *fit)
{
    double *weights = SMOTE_NEW(fit->job, double, fit->size);
    Lbfgs *solver = lbfgs_new(fit->job, fit->size, guess_curvatures(fit));
    fit->slices = SMOTE_MIN(fit->design->blocks / MIN_SLICE_BLOCKS + 1, (size_t)MAX_SLICES);
    fit->slice_sums = SMOTE_NEW(fit->job, double, fit->slices *(fit->size + 1));

    fit->observed = SMOTE_NEW(fit->job, double, fit->size);

    size_t rehearsal_rows = SMOTE_MAX(MIN_REHEARSAL_ROWS, REHEARSAL_ROWS_PER_WEIGHT * fit->size);
    fit->stride = SMOTE_MIN(fit->design->rows / rehearsal_rows, (size_t)MAX_REHEARSAL_STRIDE);
    if (fit->stride >= MIN_REHEARSAL_STRIDE) {
        sum_observed(fit);
        lbfgs_minimise(solver, mean_loss, fit, weights, REHEARSAL_TOLERANCE);
    }
    fit->stride = 1;
    sum_observed(fit);
    lbfgs_minimise(solver, mean_loss, fit, weights, TOLERANCE);
    fit->weights = weights;
}

static void predict(const Fit *fit, double *scores)
{
    for (size_t block = 0; block < fit->design->blocks; block++) {
        smote_check(fit->job);
        Normaliser norm;
        find_probabilities(fit, block, fit->scratch, &norm);
        for (size_t row = 0; row < design_block_size(fit->design, block); row++)
            for (size_t c = 0; c < fit->class_count; c++)
                *scores++ = fit->scratch[c][row];
    }
}

void logistic_scores(SmoteJob *job, const Examples *train, const Inputs *test, double *scores)
{
    smote_phase(job, "fitting a logistic regression", 0);
    Encoding encoding = encoding_learn(job, &train->inputs);
    Design design = design_encode(job, &encoding, &train->inputs);
    Fit fit = {.job = job,
               .design = &design,
               .classes = train->classes,
               .class_count = train->class_count,
               .first_weighted = train->class_count == 2,
               .width = encoding.terms + 1,
               .stride = 1};
    fit.size = fit.width * (fit.class_count - fit.first_weighted);
    fit.scratch = SMOTE_NEW(job, BlockColumn, (size_t)deserved_workers(&fit) * fit.class_count);
    learn_weights(&fit);

    design = design_encode(job, &encoding, test);
    predict(&fit, scores);
}
