#include "models/ridge.h"

#include <math.h>
#include <string.h>

#include "models/design.h"
#include "support/memory.h"
#include "support/vector.h"

static const double PENALTIES[] = {0.1, 1, 10, 100, 1000};

enum {
    MOST_JUDGING_ROWS = 1000, /* that choose the penalty */
    LANES = 32,
};

void ridge_factor(const double *products, size_t width, double penalty, double *factor)
{
    for (size_t i = 0; i < width; i++) {
        double *row = factor + i * width;
        memcpy(row, products + i * width, i * sizeof *row);
        for (size_t j = 0; j < i; j++)
            row[j] = (row[j] - dot_product(row, factor + j * width, j)) / factor[j * width + j];
        row[i] = sqrt(fmax(products[i * width + i] - dot_product(row, row, i), 0) + penalty);
    }
}

void ridge_whiten(const double *factor, size_t width, double *row)
{
    for (size_t i = 0; i < width; i++)
        row[i] = (row[i] - dot_product(factor + i * width, row, i)) / factor[i * width + i];
}

/* The other half of a Cholesky solve. */
static void solve_transposed(const double *factor, size_t width, double *row)
{
    for (size_t i = width; i-- > 0;) {
        row[i] /= factor[i * width + i];
        for (size_t j = 0; j < i; j++)
            row[j] -= factor[i * width + j] * row[i];
    }
}

/* Rows are taken a block at a time, column by column, so that loops over them vectorise. */
typedef double Lanes[LANES];

typedef struct Solver {
    SmoteJob *job;
    const Ridge *ridge;
    double *products, *moments; /* XᵀX, and Xᵀy for each target */
    double *factor, *weights;   /* for the latest penalty */
    Lanes *inputs, *residuals;  /* of one block, padded with zeros */
} Solver;

/* Loads every `step`th row from `first` on, and returns how many there were room for. */
static size_t load_block(const Solver *solver, size_t first, size_t step)
{
    const Ridge *ridge = solver->ridge;
    size_t count = SMOTE_MIN((ridge->rows - first + step - 1) / step, LANES);
    if (count < LANES)
        memset(solver->inputs, 0, (ridge->width + ridge->targets) * sizeof(Lanes));
    for (size_t lane = 0, row = first; lane < count; lane++, row += step) {
        for (size_t i = 0; i < ridge->width; i++)
            solver->inputs[i][lane] = ridge->inputs[row * ridge->width + i];
        for (size_t i = 0; i < ridge->targets; i++)
            solver->residuals[i][lane] = ridge->residuals[row * ridge->targets + i];
    }
    smote_check_step(solver->job, first);
    return count;
}

static double lanes_product(const Lanes a, const Lanes b)
{
    Double2 sums[4] = {0};
    for (size_t lane = 0; lane < LANES; lane += 8)
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++)
            sums[i] += *(const Double2 *)(a + lane + 2 * i) * *(const Double2 *)(b + lane + 2 * i);
    Double2 sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    return sum[0] + sum[1];
}

/* from -= columns × weights */
static void subtract_combination(double *from, Lanes *columns, const double *weights, size_t count)
{
    for (size_t lane = 0; lane < LANES; lane += 16) {
        Double2 sums[8];
        memcpy(sums, from + lane, sizeof sums);
        for (size_t column = 0; column < count; column++)
#pragma GCC unroll 8
            for (size_t i = 0; i < 8; i++)
                sums[i] -= weights[column] * *(const Double2 *)(columns[column] + lane + 2 * i);
        memcpy(from + lane, sums, sizeof sums);
    }
}

static void sum_products(const Solver *solver)
{
    size_t width = solver->ridge->width;
    for (size_t first = 0; first < solver->ridge->rows; first += LANES) {
        load_block(solver, first, 1);
        for (size_t i = 0; i < width; i++) {
            for (size_t j = 0; j <= i; j++)
                solver->products[i * width + j] +=
                    lanes_product(solver->inputs[i], solver->inputs[j]);
            for (size_t target = 0; target < solver->ridge->targets; target++)
                solver->moments[target * width + i] +=
                    lanes_product(solver->inputs[i], solver->residuals[target]);
        }
    }
}

static void solve(const Solver *solver, double penalty)
{
    size_t width = solver->ridge->width, targets = solver->ridge->targets;
    ridge_factor(solver->products, width, penalty, solver->factor);
    memcpy(solver->weights, solver->moments, targets * width * sizeof *solver->weights);
    for (size_t target = 0; target < targets; target++) {
        ridge_whiten(solver->factor, width, solver->weights + target * width);
        solve_transposed(solver->factor, width, solver->weights + target * width);
    }
}

/*
 * Subtracts the fit from the block's residuals, and spoils its inputs. Writes 1 / (1 - h), where h
 * is a row's leverage: what leaving the row out would multiply its residual by.
 */
static void apply_fit(const Solver *solver, Lanes inflations)
{
    size_t width = solver->ridge->width;
    for (size_t target = 0; target < solver->ridge->targets; target++)
        subtract_combination(solver->residuals[target], solver->inputs,
                             solver->weights + target * width, width);
    Lanes leverages = {0};
    for (size_t i = 0; i < width; i++) {
        double *whitened = solver->inputs[i], scale = 1 / solver->factor[i * width + i];
        subtract_combination(whitened, solver->inputs, solver->factor + i * width, i);
        for (size_t lane = 0; lane < LANES; lane++) {
            whitened[lane] *= scale;
            leverages[lane] += whitened[lane] * whitened[lane];
        }
    }
    /* The centring counts as one more coefficient. */
    for (size_t lane = 0; lane < LANES; lane++)
        inflations[lane] = 1 / (1 - fmin(leverages[lane] + 1 / (double)solver->ridge->rows, 0.99));
}

static double leave_one_out_error(const Solver *solver)
{
    const Ridge *ridge = solver->ridge;
    size_t step = ridge->rows / MOST_JUDGING_ROWS + 1;
    double squares = 0;
    Lanes inflations;
    for (size_t first = 0; first < ridge->rows; first += LANES * step) {
        size_t count = load_block(solver, first, step);
        apply_fit(solver, inflations);
        for (size_t target = 0; target < ridge->targets; target++) {
            for (size_t lane = 0; lane < count; lane++) {
                double error = solver->residuals[target][lane] * inflations[lane];
                squares += error * error;
            }
        }
    }
    return squares;
}

static double best_penalty(const Solver *solver)
{
    double best = PENALTIES[0], least_error = INFINITY;
    for (size_t i = 0; i < SMOTE_COUNT_OF(PENALTIES); i++) {
        smote_check(solver->job);
        solve(solver, PENALTIES[i]);
        double error = leave_one_out_error(solver);
        if (error < least_error) {
            least_error = error;
            best = PENALTIES[i];
        }
    }
    return best;
}

void ridge_fit(SmoteJob *job, const Ridge *ridge, double *weights)
{
    size_t width = ridge->width, targets = ridge->targets;
    SmoteMark mark = smote_mark(job);
    Solver solver = {.job = job,
                     .ridge = ridge,
                     .products = smote_alloc(job, width * width, sizeof(double)),
                     .moments = smote_alloc(job, targets * width, sizeof(double)),
                     .factor = smote_alloc(job, width * width, sizeof(double)),
                     .weights = smote_alloc(job, targets * width, sizeof(double)),
                     .inputs = smote_alloc(job, width + targets, sizeof(Lanes))};
    solver.residuals = solver.inputs + width;
    sum_products(&solver);
    solve(&solver, best_penalty(&solver));

    Lanes inflations;
    for (size_t first = 0; first < ridge->rows; first += LANES) {
        size_t count = load_block(&solver, first, 1);
        apply_fit(&solver, inflations);
        for (size_t lane = 0, i = first * targets; lane < count; lane++) {
            for (size_t target = 0; target < targets; target++, i++) {
                ridge->residuals[i] = solver.residuals[target][lane];
                ridge->optimism[i] += ridge->residuals[i] * (inflations[lane] - 1);
            }
        }
    }
    for (size_t i = 0; i < targets * width; i++)
        weights[i] += solver.weights[i];
    smote_release(job, mark);
}
