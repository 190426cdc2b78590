/* Minimises a smooth convex function by limited-memory BFGS (Liu and Nocedal, 1989). */
#ifndef SMOTE_LBFGS_H
#define SMOTE_LBFGS_H

#include "support/job.h"

/* Returns the value at `point`, and fills in the gradient there. */
typedef double Objective(void *context, const double *point, double *gradient);

typedef struct Lbfgs Lbfgs;

/* `curvatures` guesses the diagonal of the Hessian, up to a factor. */
Lbfgs *lbfgs_new(SmoteJob *job, size_t size, const double *curvatures);

/*
 * Moves `point` until no part of the gradient exceeds `tolerance`, or progress ends. The curvature
 * that it learns speeds up a later call on a similar function.
 */
void lbfgs_minimise(Lbfgs *solver, Objective *objective, void *context, double *point,
                    double tolerance);

#endif
