/*
 * Logistic regression as scikit-learn defines it with C = 1: the summed log loss plus half the
 * squared weights, intercepts aside. Two classes share one set of weights; more have one each.
 */
#include <math.h>
#include <string.h>

#include "models/design.h"
#include "models/lbfgs.h"
#include "support/gaussian.h"
#include "support/memory.h"
#include "support/threads.h"

enum {
    /* Rows are summed in slices that their number alone decides, so threads change no sum. */
    MAX_SLICES = 32,
    MIN_SLICE_BLOCKS = 8,
    /* A large table is first fitted on one block in so many, which leaves few steps to take. */
    MIN_WARM_START_STRIDE = 4,
    MAX_WARM_START_STRIDE = 16,
    MIN_WARM_START_ROWS = 2000,
    WARM_START_ROWS_PER_WEIGHT = 20
};

/* On the gradient of the mean loss. scikit-learn stops at 1e-4. */
static const double TOLERANCE = 1e-5;
static const double WARM_START_TOLERANCE = 1e-4;

typedef struct LogisticFit {
    SmoteJob *job;
    const Design *design;
    const uint32_t *classes;
    size_t class_count;
    const double *class_weights; /* or NULL; they average 1 over the rows */
    size_t first_weighted;       /* 1 if class 0 has no weights, else 0 */
    size_t width, size;          /* weights for one class, the intercept last, and for all */
    const double *weights;
    size_t stride, slices;
    double *observed;     /* the sum of each term over the rows of each class */
    double *slice_sums;   /* for each slice a gradient, then the loss */
    BlockColumn *scratch; /* for each worker, one for each class */
} LogisticFit;

/* Fills one of `columns` for each class. */
static void find_logits(const LogisticFit *fit, const Design *design, size_t block,
                        BlockColumn *columns)
{
    const double *weights = fit->weights;
    for (size_t c = fit->first_weighted; c < fit->class_count; c++, weights += fit->width)
        design_multiply(design, block, weights, weights[fit->width - 1], columns[c]);
}

/* Adds the block's terms and a 1, times its column and each row's weight, to each class's part of
 * `sums`. */
static void accumulate(const LogisticFit *fit, size_t block, BlockColumn *columns, double *sums)
{
    size_t size = design_block_size(fit->design, block);
    for (size_t c = fit->first_weighted; c < fit->class_count; c++, sums += fit->width) {
        memset(columns[c] + size, 0, (BLOCK_ROWS - size) * sizeof(double));
        for (size_t row = 0; fit->class_weights && row < size; row++)
            columns[c][row] *= fit->class_weights[fit->classes[block * BLOCK_ROWS + row]];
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
    return block_sum(norm->largest) + portable_log(products[0] * products[1]) +
           portable_log(products[2] * products[3]);
}

/* The same with class weights, so only the rows of one class can share a logarithm. */
static double weigh_normalisers(const LogisticFit *fit, size_t block, const Normaliser *norm)
{
    double products[MODEL_MAX_CLASSES], sum = 0;
    for (size_t c = 0; c < fit->class_count; c++)
        products[c] = 1;
    const uint32_t *classes = fit->classes + block * BLOCK_ROWS;
    for (size_t row = 0; row < design_block_size(fit->design, block); row++) {
        sum += fit->class_weights[classes[row]] * norm->largest[row];
        products[classes[row]] *=
            norm->total[row] / 2; /* shifts the loss by a constant, and stays in range */
    }
    for (size_t c = 0; c < fit->class_count; c++)
        sum += fit->class_weights[c] * portable_log(products[c]);
    return sum;
}

static size_t blocks_in_use(const LogisticFit *fit)
{
    return fit->design->blocks / fit->stride;
}

static void sum_slice(void *context, size_t slice, int worker)
{
    const LogisticFit *fit = context;
    double *sums = fit->slice_sums + slice * (fit->size + 1);
    BlockColumn *columns = fit->scratch + (size_t)worker * fit->class_count;
    memset(sums, 0, (fit->size + 1) * sizeof *sums);
    size_t first = blocks_in_use(fit) * slice / fit->slices;
    size_t end = blocks_in_use(fit) * (slice + 1) / fit->slices;
    for (size_t i = first; i < end && !smote_stopping(fit->job, worker); i++) {
        size_t block = i * fit->stride;
        Normaliser norm;
        find_logits(fit, fit->design, block, columns);
        softmax(fit->class_count, columns, &norm);
        accumulate(fit, block, columns, sums);
        sums[fit->size] += fit->class_weights
                               ? weigh_normalisers(fit, block, &norm)
                               : sum_normalisers(&norm, design_block_size(fit->design, block));
    }
}

/* The labels enter the loss only through these sums, so no later pass need read them. */
static void sum_observed(const LogisticFit *fit)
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

static int deserved_workers(const LogisticFit *fit)
{
    const Encoding *encoding = fit->design->encoding;
    size_t row_cost = (encoding->standardised + encoding->wide_categories + 8) * fit->class_count;
    return smote_workers(fit->job, 0.5 * (double)(blocks_in_use(fit) * BLOCK_ROWS * row_cost));
}

static double mean_loss(void *context, const double *weights, double *gradient)
{
    LogisticFit *fit = context;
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
static double *guess_curvatures(const LogisticFit *fit)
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

static void learn_weights(LogisticFit *fit)
{
    double *weights = SMOTE_NEW(fit->job, double, fit->size);
    Lbfgs *solver = lbfgs_new(fit->job, fit->size, guess_curvatures(fit));
    fit->slices = SMOTE_MIN(fit->design->blocks / MIN_SLICE_BLOCKS + 1, (size_t)MAX_SLICES);
    fit->slice_sums = SMOTE_NEW(fit->job, double, fit->slices *(fit->size + 1));

    fit->observed = SMOTE_NEW(fit->job, double, fit->size);

    size_t warm_start_rows = SMOTE_MAX(MIN_WARM_START_ROWS, WARM_START_ROWS_PER_WEIGHT * fit->size);
    fit->stride = SMOTE_MIN(fit->design->rows / warm_start_rows, (size_t)MAX_WARM_START_STRIDE);
    if (fit->stride >= MIN_WARM_START_STRIDE) {
        sum_observed(fit);
        lbfgs_minimise(solver, mean_loss, fit, weights, WARM_START_TOLERANCE);
    }
    fit->stride = 1;
    sum_observed(fit);
    lbfgs_minimise(solver, mean_loss, fit, weights, TOLERANCE);
    fit->weights = weights;
}

static void *fit_logistic(SmoteJob *job, const Examples *train, uint64_t seed)
{
    Encoding *encoding = SMOTE_NEW(job, Encoding, 1);
    *encoding = encoding_learn(job, &train->inputs);
    Design *design = SMOTE_NEW(job, Design, 1);
    *design = design_encode(job, encoding, &train->inputs);
    LogisticFit *fit = SMOTE_NEW(job, LogisticFit, 1);
    *fit = (LogisticFit){.job = job,
                         .design = design,
                         .classes = train->classes,
                         .class_count = train->class_count,
                         .class_weights = train->class_weights,
                         .first_weighted = train->class_count == 2,
                         .width = encoding->terms + 1,
                         .stride = 1};
    fit->size = fit->width * (fit->class_count - fit->first_weighted);
    fit->scratch = SMOTE_NEW(job, BlockColumn, (size_t)deserved_workers(fit) * fit->class_count);
    learn_weights(fit);
    return fit;
}

static void predict(SmoteJob *job, const void *fitted, const Inputs *test, double *scores)
{
    const LogisticFit *fit = fitted;
    Design design = design_encode(job, fit->design->encoding, test);
    for (size_t block = 0; block < design.blocks; block++) {
        smote_check(job);
        find_logits(fit, &design, block, fit->scratch);
        block_scores(fit->class_count, fit->scratch, design_block_size(&design, block),
                     scores + block * BLOCK_ROWS * fit->class_count);
    }
}

const Model LOGISTIC_MODEL = {
    .title = "Logistic regression", .fit = fit_logistic, .predict = predict};
