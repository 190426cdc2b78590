#include "models/ridge.h"

#include <math.h>
#include <string.h>

#include "models/design.h"
#include "support/memory.h"

static const double PENALTIES[] = {0.1, 1, 10, 100, 1000};

enum {
    MOST_JUDGING_ROWS = 2000 /* that choose the penalty */
};

void ridge_add_products(double *products, const double *row, size_t width)
{
    for (size_t i = 0; i < width; i++)
        for (size_t j = 0; j <= i; j++)
            products[i * width + j] += row[i] * row[j];
}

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

typedef struct Solver {
    SmoteJob *job;
    const Ridge *ridge;
    double *products, *moments; /* XᵀX, and Xᵀy for each target */
    double *factor, *weights;   /* for the latest penalty */
    double *whitened;
} Solver;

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

/* 1 / (1 - h), where h is the row's leverage: what leaving it out multiplies its residual by. */
static double inflation(const Solver *solver, const double *inputs)
{
    size_t width = solver->ridge->width;
    memcpy(solver->whitened, inputs, width * sizeof *inputs);
    ridge_whiten(solver->factor, width, solver->whitened);
    /* The centring counts as one more coefficient. */
    double leverage = dot_product(solver->whitened, solver->whitened, width);
    return 1 / (1 - fmin(leverage + 1 / (double)solver->ridge->rows, 0.99));
}

static double residual(const Solver *solver, size_t row, size_t target)
{
    const Ridge *ridge = solver->ridge;
    return ridge->residuals[row * ridge->targets + target] -
           dot_product(ridge->inputs + row * ridge->width, solver->weights + target * ridge->width,
                       ridge->width);
}

static double leave_one_out_error(const Solver *solver)
{
    const Ridge *ridge = solver->ridge;
    double squares = 0;
    for (size_t row = 0; row < ridge->rows; row += ridge->rows / MOST_JUDGING_ROWS + 1) {
        double factor = inflation(solver, ridge->inputs + row * ridge->width);
        for (size_t target = 0; target < ridge->targets; target++) {
            double error = residual(solver, row, target) * factor;
            squares += error * error;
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
                     .whitened = SMOTE_NEW(job, double, width)};
    for (size_t row = 0; row < ridge->rows; row++) {
        smote_check_step(job, row);
        const double *inputs = ridge->inputs + row * width;
        ridge_add_products(solver.products, inputs, width);
        for (size_t target = 0; target < targets; target++)
            for (size_t i = 0; i < width; i++)
                solver.moments[target * width + i] +=
                    inputs[i] * ridge->residuals[row * targets + target];
    }

    solve(&solver, best_penalty(&solver));
    for (size_t row = 0; row < ridge->rows; row++) {
        smote_check_step(job, row);
        double excess = inflation(&solver, ridge->inputs + row * width) - 1;
        for (size_t target = 0; target < targets; target++) {
            double left = residual(&solver, row, target);
            ridge->residuals[row * targets + target] = left;
            ridge->optimism[row * targets + target] += left * excess;
        }
    }
    for (size_t i = 0; i < targets * width; i++)
        weights[i] += solver.weights[i];
    smote_release(job, mark);
}
