/* Power iteration, which needs no covariance matrix and so copes with thousands of terms. */
#include "models/components.h"

#include <math.h>
#include <string.h>

#include "support/memory.h"
#include "support/random.h"

enum {
    SAMPLE_SIZE = 10000,
    MAX_ITERATIONS = 200
};

/* An axis has settled once an iteration adds less than this share to its variance. */
static const double SETTLED = 1e-9;
/* Less variance than this is rounding error: a standardised term has 1. */
static const double NO_VARIANCE = 1e-9;

static Inputs evenly_sampled(SmoteJob *job, const Inputs *inputs)
{
    Inputs sample = *inputs;
    sample.points.count = SMOTE_MIN(inputs->points.count, (size_t)SAMPLE_SIZE);
    uint32_t *rows = SMOTE_NEW(job, uint32_t, sample.points.count);
    for (size_t i = 0; i < sample.points.count; i++)
        rows[i] = inputs->points.rows[i * inputs->points.count / sample.points.count];
    sample.points.rows = rows;
    return sample;
}

/* A standardised term has mean 0, and a 0/1 term is its own square. */
static double mean_along(const Encoding *encoding, const double *axis)
{
    size_t first = encoding->standardised;
    return dot_product(axis + first, encoding->mean_squares + first, encoding->terms - first);
}

static double total_variance(const Design *design)
{
    const Encoding *encoding = design->encoding;
    double total = 0;
    for (size_t i = 0; i < design->blocks * BLOCK_ROWS * encoding->standardised; i++)
        total += (double)design->values[i] * design->values[i];
    total /= (double)design->rows;
    for (size_t j = encoding->standardised; j < encoding->terms; j++)
        total += encoding->mean_squares[j] * (1 - encoding->mean_squares[j]);
    return total;
}

static void multiply_by_covariance(SmoteJob *job, const Design *design, const double *axis,
                                   double *product)
{
    double mean = mean_along(design->encoding, axis);
    memset(product, 0, design->encoding->terms * sizeof *product);
    for (size_t block = 0; block < design->blocks; block++) {
        smote_check(job);
        BlockColumn along;
        design_multiply(design, block, axis, -mean, along);
        design_accumulate(design, block, along, product);
    }
    for (size_t j = 0; j < design->encoding->terms; j++)
        product[j] /= (double)design->rows;
}

/* Sets `axis` to the direction of the part of `vector` across `earlier`; returns its length. */
static double aim(double *axis, const double *vector, const double *earlier, size_t terms)
{
    double overlap = earlier ? dot_product(vector, earlier, terms) : 0;
    for (size_t j = 0; j < terms; j++)
        axis[j] = earlier ? vector[j] - overlap * earlier[j] : vector[j];
    double length = sqrt(dot_product(axis, axis, terms));
    for (size_t j = 0; j < terms; j++)
        axis[j] = length > NO_VARIANCE ? axis[j] / length : 0;
    return length;
}

/* Returns the variance along the axis. */
static double find_axis(SmoteJob *job, const Design *design, const double *earlier, double *axis)
{
    size_t terms = design->encoding->terms;
    double *product = SMOTE_NEW(job, double, terms);
    for (size_t j = 0; j < terms; j++)
        product[j] = random_unit(random_draw(earlier != NULL, j));
    aim(axis, product, earlier, terms);

    double variance = 0;
    for (int i = 0; i < MAX_ITERATIONS; i++) {
        double before = variance;
        multiply_by_covariance(job, design, axis, product);
        variance = aim(axis, product, earlier, terms);
        if (variance - before <= SETTLED * variance)
            break;
    }
    return variance;
}

Components components_learn(SmoteJob *job, const Inputs *train)
{
    smote_phase(job, "finding principal components", 0);
    Inputs sample = evenly_sampled(job, train);
    Components components = {.encoding = encoding_learn(job, &sample)};
    for (int i = 0; i < 2; i++)
        components.axes[i] = SMOTE_NEW(job, double, components.encoding.terms);

    SmoteMark mark = smote_mark(job);
    Design design = design_encode(job, &components.encoding, &sample);
    double total = total_variance(&design);
    for (int i = 0; i < 2; i++) {
        double variance =
            find_axis(job, &design, i ? components.axes[0] : NULL, components.axes[i]);
        components.shares[i] = total > 0 ? variance / total : 0;
        components.means[i] = mean_along(&components.encoding, components.axes[i]);
    }
    smote_release(job, mark);
    return components;
}

double *components_project(SmoteJob *job, const Components *components, const Inputs *inputs)
{
    double *coordinates = SMOTE_NEW(job, double, 2 * inputs->points.count);
    SmoteMark mark = smote_mark(job);
    Design design = design_encode(job, &components->encoding, inputs);
    for (size_t block = 0; block < design.blocks; block++) {
        smote_check(job);
        for (size_t i = 0; i < 2; i++) {
            BlockColumn along;
            design_multiply(&design, block, components->axes[i], -components->means[i], along);
            for (size_t row = 0; row < design_block_size(&design, block); row++)
                coordinates[2 * (block * BLOCK_ROWS + row) + i] = along[row];
        }
    }
    smote_release(job, mark);
    return coordinates;
}
