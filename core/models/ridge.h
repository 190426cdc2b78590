/* Ridge regression of several targets at once, with the penalty chosen by leave-one-out error. */
#ifndef SMOTE_RIDGE_H
#define SMOTE_RIDGE_H

#include "support/job.h"

/* Row-major matrices. There is no intercept, so centre the inputs and the targets. */
typedef struct Ridge {
    size_t rows, width, targets;
    const double *inputs; /* rows × width */
    double *residuals;    /* rows × targets: the targets, from which a fit subtracts itself */
    /* The same shape. A fit adds how much more it would have missed each row by without that row.
     */
    double *optimism;
} Ridge;

/* Adds the coefficients to `weights`, which is targets × width. */
void ridge_fit(SmoteJob *job, const Ridge *ridge, double *weights);

/* Writes the lower Cholesky factor L of `products` + `penalty` × I. It reads only the lower
 * triangle. */
void ridge_factor(const double *products, size_t width, double penalty, double *factor);

/* Replaces x by L⁻¹x, so that dot products become those of the inverse matrix. */
void ridge_whiten(const double *factor, size_t width, double *row);

#endif
