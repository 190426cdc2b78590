#include "models/design.h"

#include <float.h>
#include <math.h>

#include "support/memory.h"
#include "support/threads.h"

enum {
    LANES = 8
};

static const uint32_t NO_TERM = UINT32_MAX;
/* A test row may lie any number of deviations out, and must still fit a float. */
static const double FARTHEST = 1e30;

/* Standardises x as (x * shrink - mean) * stretch. Shrinking first keeps squares finite. */
typedef struct Standard {
    double shrink, mean, stretch;
} Standard;

static Standard standard_of(double shrink, double mean, double variance)
{
    return (Standard){shrink, mean, variance > 0 ? 1 / sqrt(variance) : 0};
}

/* Sums of shrunken values, about the first so that a large mean cannot swamp the variance. */
typedef struct Moments {
    double shrink; /* a power of two, so exact, that keeps every value so far within [-1, 1] */
    double origin, sum, squares;
} Moments;

static void shrink_to_fit(Moments *moments, double value)
{
    int exponent = -1 - ilogb(value) - ilogb(moments->shrink);
    *moments = (Moments){ldexp(moments->shrink, exponent), ldexp(moments->origin, exponent),
                         ldexp(moments->sum, exponent), ldexp(moments->squares, 2 * exponent)};
}

static void learn_numbers(SmoteJob *job, const Inputs *train, Standard *standards)
{
    Moments *all = SMOTE_NEW(job, Moments, train->numbers);
    for (size_t j = 0; j < train->numbers; j++) {
        double first = inputs_numbers(train, 0)[j];
        all[j].shrink = ldexp(0.5, -ilogb(SMOTE_MAX(fabs(first), DBL_MIN)));
        all[j].origin = first * all[j].shrink;
    }
    for (size_t i = 0; i < train->points.count; i++) {
        smote_check_step(job, i);
        const double *row = inputs_numbers_in_turn(train, i);
        for (size_t j = 0; j < train->numbers; j++) {
            if (fabs(row[j] * all[j].shrink) > 1)
                shrink_to_fit(&all[j], row[j]);
            double offset = row[j] * all[j].shrink - all[j].origin;
            all[j].sum += offset;
            all[j].squares += offset * offset;
        }
    }
    double count = (double)train->points.count;
    for (size_t j = 0; j < train->numbers; j++) {
        double offset = all[j].sum / count;
        standards[j] = standard_of(all[j].shrink, all[j].origin + offset,
                                   all[j].squares / count - offset * offset);
    }
    smote_free(job, all);
}

static bool is_wide(const Levels *levels)
{
    return levels->count > 2;
}

Encoding encoding_learn(SmoteJob *job, const Inputs *train)
{
    double count = (double)train->points.count;
    Encoding encoding = {.standardised = train->numbers,
                         .standards = SMOTE_NEW(job, Standard, train->numbers + train->categories),
                         .levels = levels_learn(job, train)};
    learn_numbers(job, train, encoding.standards);
    for (size_t j = 0; j < train->categories; j++) {
        const Levels *levels = &encoding.levels[j];
        double share = 1 - levels->sizes[0] / count;
        if (is_wide(levels)) {
            encoding.wide_categories++;
            encoding.terms += levels->count;
        } else {
            encoding.standards[encoding.standardised++] =
                standard_of(1, share, share * (1 - share));
        }
    }
    encoding.terms += encoding.standardised;

    double *next = encoding.mean_squares = SMOTE_NEW(job, double, encoding.terms);
    for (size_t j = 0; j < encoding.standardised; j++)
        *next++ = 1;
    for (size_t j = 0; j < train->categories; j++) {
        const Levels *levels = &encoding.levels[j];
        for (size_t level = 0; is_wide(levels) && level < levels->count; level++)
            *next++ = levels->sizes[level] / count;
    }
    return encoding;
}

static float *block_values(const Design *design, size_t block)
{
    return design->values + block * design->encoding->standardised * BLOCK_ROWS;
}

static uint32_t *block_hot_terms(const Design *design, size_t block)
{
    return design->hot_terms + block * design->encoding->wide_categories * BLOCK_ROWS;
}

static float standardise(const Standard *standard, double value)
{
    double deviations = (value * standard->shrink - standard->mean) * standard->stretch;
    if (fabs(deviations) < FARTHEST)
        return (float)deviations;
    return standard->stretch > 0 ? (float)copysign(FARTHEST, deviations) : 0;
}

typedef struct DesignEncoder {
    const Design *design;
    const Inputs *inputs;
} DesignEncoder;

/* A level that training never saw adds nothing to a product. */
static void encode_categories(const DesignEncoder *encoder, size_t block, size_t row)
{
    const Encoding *encoding = encoder->design->encoding;
    const Inputs *inputs = encoder->inputs;
    float *values = block_values(encoder->design, block) + row;
    uint32_t *hot_terms = block_hot_terms(encoder->design, block) + row;
    size_t flag = inputs->numbers, wide = 0, first_term = encoding->standardised;
    for (size_t j = 0; j < inputs->categories; j++) {
        const Levels *levels = &encoding->levels[j];
        uint32_t level = level_of(levels, inputs_code(inputs, block * BLOCK_ROWS + row, j));
        bool seen = level < levels->count;
        if (is_wide(levels)) {
            hot_terms[wide++ * BLOCK_ROWS] = seen ? (uint32_t)first_term + level : NO_TERM;
            first_term += levels->count;
        } else {
            values[flag * BLOCK_ROWS] = seen ? standardise(&encoding->standards[flag], level) : 0;
            flag++;
        }
    }
}

static void encode_block(void *context, size_t block, int worker)
{
    const DesignEncoder *encoder = context;
    const Standard *standards = encoder->design->encoding->standards;
    float *values = block_values(encoder->design, block);
    for (size_t row = 0; row < design_block_size(encoder->design, block); row++) {
        const double *numbers = inputs_numbers_in_turn(encoder->inputs, block * BLOCK_ROWS + row);
        for (size_t j = 0; j < encoder->inputs->numbers; j++)
            values[j * BLOCK_ROWS + row] = standardise(&standards[j], numbers[j]);
        if (encoder->inputs->categories)
            encode_categories(encoder, block, row);
    }
}

Design design_encode(SmoteJob *job, const Encoding *encoding, const Inputs *inputs)
{
    size_t rows = inputs->points.count, blocks = blocks_of(rows);
    Design design = {.encoding = encoding,
                     .rows = rows,
                     .blocks = blocks,
                     .values = SMOTE_NEW(job, float, blocks *BLOCK_ROWS * encoding->standardised),
                     .hot_terms =
                         SMOTE_NEW(job, uint32_t, blocks * BLOCK_ROWS * encoding->wide_categories)};
    int workers = smote_workers(job, 2.0 * (double)(rows * (inputs->numbers + inputs->categories)));
    smote_parallel(job, workers, blocks, encode_block, &(DesignEncoder){&design, inputs});
    return design;
}

void design_multiply(const Design *design, size_t block, const double *weights, double start,
                     double *restrict products)
{
    const Encoding *encoding = design->encoding;
    for (size_t row = 0; row < BLOCK_ROWS; row++)
        products[row] = start;
    const float *values = block_values(design, block);
    for (size_t j = 0; j < encoding->standardised; j++, values += BLOCK_ROWS) {
        double weight = weights[j];
#pragma GCC unroll 4
        for (size_t row = 0; row < BLOCK_ROWS; row++)
            products[row] += weight * values[row];
    }
    size_t size = design_block_size(design, block);
    const uint32_t *hot_terms = block_hot_terms(design, block);
    for (size_t j = 0; j < encoding->wide_categories; j++, hot_terms += BLOCK_ROWS)
        for (size_t row = 0; row < size; row++)
            products[row] += hot_terms[row] == NO_TERM ? 0 : weights[hot_terms[row]];
}

static double sum_lanes(const double lanes[LANES])
{
    return ((lanes[0] + lanes[2]) + (lanes[4] + lanes[6])) +
           ((lanes[1] + lanes[3]) + (lanes[5] + lanes[7]));
}

double block_sum(const BlockColumn column)
{
    double lanes[LANES] = {0};
    for (size_t row = 0; row < BLOCK_ROWS; row += LANES)
#pragma GCC unroll 8
        for (size_t lane = 0; lane < LANES; lane++)
            lanes[lane] += column[row + lane];
    return sum_lanes(lanes);
}

static double column_product(const float *values, const double *factors)
{
    double lanes[LANES] = {0};
    for (size_t row = 0; row < BLOCK_ROWS; row += LANES)
#pragma GCC unroll 8
        for (size_t lane = 0; lane < LANES; lane++)
            lanes[lane] += values[row + lane] * factors[row + lane];
    return sum_lanes(lanes);
}

void design_accumulate(const Design *design, size_t block, const double *factors, double *sums)
{
    const Encoding *encoding = design->encoding;
    const float *values = block_values(design, block);
    for (size_t j = 0; j < encoding->standardised; j++, values += BLOCK_ROWS)
        sums[j] += column_product(values, factors);
    size_t size = design_block_size(design, block);
    const uint32_t *hot_terms = block_hot_terms(design, block);
    for (size_t j = 0; j < encoding->wide_categories; j++, hot_terms += BLOCK_ROWS)
        for (size_t row = 0; row < size; row++)
            if (hot_terms[row] != NO_TERM)
                sums[hot_terms[row]] += factors[row];
}

double dot_product(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}
