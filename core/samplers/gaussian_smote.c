/* Multivariate Gaussian SMOTE: Sakho, Malherbe and Scornet (2024). */
#include "samplers/blendable.h"
#include "samplers/growth.h"
#include "support/gaussian.h"
#include "support/vector.h"

struct Options {
    SamplerOptions common;
    int64_t k; /* 0 if not given */
};

enum {
    /* A row costs k times its numbers, so the default stops growing here. */
    MOST_DEFAULT_NEIGHBORS = 100
};

/* Each base of one class, with its k nearest. All are points of the frame. */
typedef struct Neighborhoods {
    const double *numbers;
    const uint32_t *bases, *neighbors;
    size_t width, k;
} Neighborhoods;

/* Sums for two columns, over the rows of a neighbourhood that have a number there. */
typedef struct ColumnSums {
    Double2 rows, differences, draws, products;
} ColumnSums;

static double column_offset(const ColumnSums *sums, size_t lane)
{
    double rows = sums->rows[lane], mean = sums->differences[lane] / rows;
    double offset = mean + (sums->products[lane] - mean * sums->draws[lane]) / sqrt(rows - 1);
    return rows > 1 && isfinite(offset) ? offset : 0;
}

/*
 * Weighting the n centred rows by normal draws, and dividing by sqrt(n - 1), gives a draw with
 * their covariance. That needs no factorisation, and holds where the covariance is singular.
 */
static void draw_offsets(const void *context, size_t base, uint64_t stream, double *offsets)
{
    const Neighborhoods *all = context;
    const double *own = all->numbers + all->bases[base] * all->width;
    const uint32_t *neighbors = all->neighbors + base * all->k;
    double draws[MAX_NEIGHBORS], own_draw = random_gaussian(random_draw(stream, all->k));
    for (size_t i = 0; i < all->k; i++)
        draws[i] = random_gaussian(random_draw(stream, i));

    for (size_t j = 0; j < all->width; j += 2) {
        const Double2 ONE = {1, 1}, ZERO = {0, 0}, origin = *(const Double2 *)(own + j);
        ColumnSums sums = {.rows = ONE, .draws = ONE * own_draw};
        for (size_t i = 0; i < all->k; i++) {
            Double2 difference =
                *(const Double2 *)(all->numbers + neighbors[i] * all->width + j) - origin;
            Long2 present = difference < INFINITY;
            difference = choose2(present, difference, ZERO);
            sums.rows += choose2(present, ONE, ZERO);
            sums.draws += choose2(present, ONE * draws[i], ZERO);
            sums.differences += difference;
            sums.products += difference * draws[i];
        }
        offsets[j] = column_offset(&sums, 0);
        if (j + 1 < all->width)
            offsets[j + 1] = column_offset(&sums, 1);
    }
}

static void gaussian_smote(Sample *sample, const Options *options)
{
    const Table *table = sample->table;
    Growths growths = growths_begin(sample, growth_targets(sample, &options->common),
                                    SCOPE_OWN_CLASS, &options->common);
    if (!growths.frame)
        return;
    size_t k = options->k
                   ? (size_t)options->k
                   : SMOTE_MIN(table->numbers + table->categories + 1, MOST_DEFAULT_NEIGHBORS);
    for (Growth *growth = growths.first; growth < growths.end; growth++) {
        growth_choose_bases(&growths, growth, NULL);
        growth_choose_partners(&growths, growth, &growth->members, k);
    }

    frame_free_features(growths.frame);
    const double *numbers = blendable_numbers(growths.frame);
    for (Growth *growth = growths.first; growth < growths.end; growth++) {
        Neighborhoods *neighborhoods = SMOTE_NEW(table->job, Neighborhoods, 1);
        *neighborhoods = (Neighborhoods){numbers, growth->bases.rows, growth->partners,
                                         table->numbers, growth->partner_count};
        growth->displacement = (Displacement){draw_offsets, neighborhoods};
        growth->partner_count = 0; /* a row has its base as its one parent */
    }
    growths_finish(&growths);
}

const SmoteFunction GAUSSIAN_SMOTE_FUNCTION = {
    .name = "gaussian_smote",
    .summary = "Grows the small classes with draws from a Gaussian around each row's neighbours",
    PARAMETERS(SOURCE_AND_LABEL, PARAMETER(k, INTEGER, .least = 1, .most = MAX_NEIGHBORS),
               INTERPOLATION_OPTIONS),
    OVERSAMPLER(gaussian_smote),
    .needs_only_grown_classes = true,
};
