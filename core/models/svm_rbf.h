/* The Gaussian kernel, in floats, for many pairs at once. Every CPU gives the same bits. */
#ifndef SMOTE_SVM_RBF_H
#define SMOTE_SVM_RBF_H

#include "knn/knn.h"

enum {
    RBF_LANES = 32 /* points in a block */
};

/* Points in blocks, feature by feature, scaled so that the kernel is 2^-(squared distance). */
typedef struct RbfPoints {
    SmoteJob *job;
    size_t numbers, width, count;
    float mismatch;
    union RbfLanes *blocks;
} RbfPoints;

/* A copy of `points`, for the kernel exp(-gamma * squared distance). `origin` is a nearby row. */
RbfPoints rbf_points(SmoteJob *job, const Metric *metric, double gamma, const Points *points,
                     const double *origin);

/* A copy of the points at some positions. */
RbfPoints rbf_subset(const RbfPoints *points, const uint32_t *positions, size_t count);

static inline size_t rbf_padded(size_t count)
{
    return (count + RBF_LANES - 1) / RBF_LANES * RBF_LANES;
}

/* The kernel between each two points, in rows of rbf_padded(count). */
float *rbf_matrix(const RbfPoints *points);

/* For each target, the sum over the sources of weight * kernel. */
float *rbf_sums(const RbfPoints *sources, const float *weights, const RbfPoints *targets);

#endif
