#include "models/lbfgs.h"

#include <math.h>
#include <string.h>

#include "models/design.h"
#include "support/memory.h"

enum {
    HISTORY = 40,
    MAX_STEPS = 1000,
    MAX_RETREATS = 30
};

static const double SUFFICIENT_DECREASE = 1e-4;
static const double RETREAT = 0.3;

/* One step, and the change that it made in the gradient. */
typedef struct Pair {
    double *step, *change;
    double product;
} Pair;

struct Lbfgs {
    SmoteJob *job;
    size_t size;
    const double *curvatures;
    double scale; /* of the guessed inverse Hessian */
    Pair pairs[HISTORY];
    size_t pairs_made;
    double *gradient, *direction, *trial, *trial_gradient;
};

Lbfgs *lbfgs_new(SmoteJob *job, size_t size, const double *curvatures)
{
    Lbfgs *solver = SMOTE_NEW(job, Lbfgs, 1);
    *solver = (Lbfgs){.job = job,
                      .size = size,
                      .curvatures = curvatures,
                      .scale = 1,
                      .gradient = SMOTE_NEW(job, double, size),
                      .direction = SMOTE_NEW(job, double, size),
                      .trial = SMOTE_NEW(job, double, size),
                      .trial_gradient = SMOTE_NEW(job, double, size)};
    return solver;
}

static void add_multiple(const Lbfgs *solver, double *sum, double factor, const double *vector)
{
    smote_check(solver->job);
    for (size_t i = 0; i < solver->size; i++)
        sum[i] += factor * vector[i];
}

/* The two-loop recursion: direction = -(inverse Hessian × gradient). */
static void choose_direction(Lbfgs *solver)
{
    size_t size = solver->size, newest = solver->pairs_made - 1;
    size_t held = SMOTE_MIN(solver->pairs_made, (size_t)HISTORY);
    double *direction = solver->direction, shares[HISTORY];
    for (size_t i = 0; i < size; i++)
        direction[i] = -solver->gradient[i];
    for (size_t age = 0; age < held; age++) {
        const Pair *pair = &solver->pairs[(newest - age) % HISTORY];
        shares[age] = dot_product(pair->step, direction, size) / pair->product;
        add_multiple(solver, direction, -shares[age], pair->change);
    }
    for (size_t i = 0; i < size; i++)
        direction[i] *= solver->scale / solver->curvatures[i];
    for (size_t age = held; age-- > 0;) {
        const Pair *pair = &solver->pairs[(newest - age) % HISTORY];
        double share = dot_product(pair->change, direction, size) / pair->product;
        add_multiple(solver, direction, shares[age] - share, pair->step);
    }
}

/* Finds a trial point lower than `*value`, which it updates. Fails only through rounding. */
static bool search_line(Lbfgs *solver, Objective *objective, void *context, const double *point,
                        double *value)
{
    double slope = dot_product(solver->gradient, solver->direction, solver->size);
    double length = 1;
    for (int retreats = 0; retreats < MAX_RETREATS; retreats++) {
        memcpy(solver->trial, point, solver->size * sizeof *point);
        add_multiple(solver, solver->trial, length, solver->direction);
        double reached = objective(context, solver->trial, solver->trial_gradient);
        if (reached < *value + SUFFICIENT_DECREASE * length * slope) {
            *value = reached;
            return true;
        }
        length *= RETREAT;
    }
    return false;
}

/* Records the step from `point` to the trial point, unless rounding hid its curvature. */
static void remember_step(Lbfgs *solver, const double *point)
{
    double product = 0, weighted_square = 0;
    for (size_t i = 0; i < solver->size; i++) {
        double change = solver->trial_gradient[i] - solver->gradient[i];
        product += change * (solver->trial[i] - point[i]);
        weighted_square += change * change / solver->curvatures[i];
    }
    if (product <= 0 || weighted_square <= 0)
        return;
    Pair *pair = &solver->pairs[solver->pairs_made++ % HISTORY];
    SMOTE_RESERVE(solver->job, pair->step, solver->size);
    SMOTE_RESERVE(solver->job, pair->change, solver->size);
    for (size_t i = 0; i < solver->size; i++) {
        pair->step[i] = solver->trial[i] - point[i];
        pair->change[i] = solver->trial_gradient[i] - solver->gradient[i];
    }
    pair->product = product;
    solver->scale = product / weighted_square;
}

static bool is_flat(const Lbfgs *solver, double tolerance)
{
    for (size_t i = 0; i < solver->size; i++)
        if (fabs(solver->gradient[i]) > tolerance)
            return false;
    return true;
}

void lbfgs_minimise(Lbfgs *solver, Objective *objective, void *context, double *point,
                    double tolerance)
{
    double value = objective(context, point, solver->gradient);
    for (int steps = 0; steps < MAX_STEPS && !is_flat(solver, tolerance); steps++) {
        choose_direction(solver);
        if (!search_line(solver, objective, context, point, &value))
            return;
        remember_step(solver, point);
        memcpy(point, solver->trial, solver->size * sizeof *point);
        memcpy(solver->gradient, solver->trial_gradient, solver->size * sizeof *point);
    }
}
