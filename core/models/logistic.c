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
    REHEARSAL_STRIDE = 16,
    MIN_REHEARSAL_BLOCKS = 16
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

/* Leaves each class's logit, less the row's largest, in `columns`. */
static void find_logits(const Fit *fit, size_t block, BlockColumn *restrict columns)
{
    memset(columns[0], 0, sizeof columns[0]);
    const double *weights = fit->weights;
    for (size_t c = fit->first_weighted; c < fit->class_count; c++, weights += fit->width)
        design_multiply(fit->design, block, weights, weights[fit->width - 1], columns[c]);

    BlockColumn largest;
    memcpy(largest, columns[0], sizeof largest);
    for (size_t c = 1; c < fit->class_count; c++)
        for (size_t row = 0; row < BLOCK_ROWS; row++)
            largest[row] = SMOTE_MAX(columns[c][row], largest[row]);
    for (size_t c = 0; c < fit->class_count; c++)
        for (size_t row = 0; row < BLOCK_ROWS; row++)
            columns[c][row] -= largest[row];
}

/* Turns logits into probabilities, and leaves in `totals` what each row was divided by. */
static void softmax(size_t class_count, BlockColumn *restrict columns, double *restrict totals)
{
    memset(totals, 0, sizeof(BlockColumn));
    for (size_t c = 0; c < class_count; c++) {
        for (size_t row = 0; row < BLOCK_ROWS; row++)
            columns[c][row] = SMOTE_MAX(columns[c][row], -700.0);
        for (size_t row = 0; row < BLOCK_ROWS; row++) {
            columns[c][row] = portable_exp(columns[c][row]);
            totals[row] += columns[c][row];
        }
    }
    for (size_t c = 0; c < class_count; c++)
        for (size_t row = 0; row < BLOCK_ROWS; row++)
            columns[c][row] /= totals[row];
}

/* Adds to `gradient`, and returns the block's loss. */
static double add_block(const Fit *fit, size_t block, BlockColumn *columns, double *gradient)
{
    size_t size = design_block_size(fit->design, block);
    const uint32_t *classes = fit->classes + block * BLOCK_ROWS;
    double loss = 0;
    find_logits(fit, block, columns);
    for (size_t row = 0; row < size; row++)
        loss -= columns[classes[row]][row];

    BlockColumn totals;
    softmax(fit->class_count, columns, totals);
    /* One logarithm serves many rows. A total is at most 2^8, so neither product overflows. */
    double low_product = 1, high_product = 1;
    for (size_t row = size; row < BLOCK_ROWS; row++)
        totals[row] = 1;
    for (size_t row = 0; row < BLOCK_ROWS / 2; row++) {
        low_product *= totals[row];
        high_product *= totals[row + BLOCK_ROWS / 2];
    }
    for (size_t row = 0; row < size; row++)
        columns[classes[row]][row] -= 1;
    for (size_t c = fit->first_weighted; c < fit->class_count; c++, gradient += fit->width) {
        design_accumulate(fit->design, block, columns[c], gradient);
        double sum = 0;
        for (size_t row = 0; row < size; row++)
            sum += columns[c][row];
        gradient[fit->width - 1] += sum;
    }
    return loss + log(low_product) + log(high_product);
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
    for (size_t i = first; i < end && !smote_stopping(fit->job, worker); i++)
        sums[fit->size] += add_block(fit, i * fit->stride, columns, sums);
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
        gradient[i] = (i + 1) % fit->width ? weights[i] / rows : 0;
        loss += gradient[i] * weights[i] / 2;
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
    for (size_t i = 0; i < fit->size; i++) {
        size_t term = i % fit->width;
        double mean_square = term + 1 < fit->width ? fit->design->encoding->mean_squares[term] : 1;
        curvatures[i] = mean_square + 1 / (typical_variance * (double)fit->design->rows);
    }
    return curvatures;
}

static void learn_weights(Fit *fit)
{
    double *weights = SMOTE_NEW(fit->job, double, fit->size);
    Lbfgs *solver = lbfgs_new(fit->job, fit->size, guess_curvatures(fit));
    fit->slices = SMOTE_MIN(fit->design->blocks / MIN_SLICE_BLOCKS + 1, (size_t)MAX_SLICES);
    fit->slice_sums = SMOTE_NEW(fit->job, double, fit->slices *(fit->size + 1));

    fit->stride = REHEARSAL_STRIDE;
    size_t rehearsal_blocks = blocks_in_use(fit);
    if (rehearsal_blocks >= MIN_REHEARSAL_BLOCKS && rehearsal_blocks * BLOCK_ROWS >= 20 * fit->size)
        lbfgs_minimise(solver, mean_loss, fit, weights, REHEARSAL_TOLERANCE);
    fit->stride = 1;
    lbfgs_minimise(solver, mean_loss, fit, weights, TOLERANCE);
    fit->weights = weights;
}

static void predict(const Fit *fit, double *scores)
{
    for (size_t block = 0; block < fit->design->blocks; block++) {
        smote_check(fit->job);
        BlockColumn totals;
        find_logits(fit, block, fit->scratch);
        softmax(fit->class_count, fit->scratch, totals);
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
