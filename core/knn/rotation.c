/* A few rounds of orthogonal iteration. Poor axes only cost time, but they must be orthogonal. */
#include "knn/rotation.h"

#include <math.h>
#include <string.h>

#include "knn/kernel.h"
#include "support/memory.h"
#include "support/vector.h"

enum {
    ROUNDS = 3,
    LEAST_ROTATED_WIDTH = 6,
};

/* Bounds the condition number, on which the accuracy of Gram-Schmidt depends. */
static const double RIDGE = 1e-4;

bool rotation_is_affordable(size_t width, size_t references, size_t queries)
{
    if (width < LEAST_ROTATED_WIDTH || width > MOST_ROTATED_WIDTH)
        return false;
    /* In rough nanoseconds for each coordinate. */
    double size = (double)width, scan = (double)references * (double)queries / 100;
    double fit = size * (2 * ROUNDS * size + ROTATION_SAMPLE) / 4;
    double apply = size * (double)(references + queries) / 30;
    return fit + apply < scan / 8;
}

/* `count` is a multiple of 4. */
static double dot(const double *a, const double *b, size_t count)
{
    Double2 low = {0}, high = {0};
    for (size_t i = 0; i < count; i += 4) {
        low += *(const Double2 *)(a + i) * *(const Double2 *)(b + i);
        high += *(const Double2 *)(a + i + 2) * *(const Double2 *)(b + i + 2);
    }
    return low[0] + low[1] + high[0] + high[1];
}

/* Of the points' directions, so that an outlier counts for no more than any other point. */
static double *covariance_of(SmoteJob *job, const float *sample, size_t count, size_t width)
{
    double *columns = smote_alloc(job, width * ROTATION_SAMPLE, sizeof *columns);
    double *sums = SMOTE_NEW(job, double, width);
    for (size_t row = 0; row < count; row++) {
        const float *point = sample + row * width;
        double norm = 0;
        for (size_t i = 0; i < width; i++)
            norm += (double)point[i] * point[i];
        double scale = norm > 0 ? 1 / sqrt(norm) : 0;
        for (size_t i = 0; i < width; i++)
            sums[i] += columns[i * ROTATION_SAMPLE + row] = point[i] * scale;
    }

    double *covariance = smote_alloc(job, width * width, sizeof *covariance);
    for (size_t i = 0; i < width; i++) {
        smote_check(job);
        for (size_t j = 0; j <= i; j++)
            covariance[i * width + j] = covariance[j * width + i] =
                dot(columns + i * ROTATION_SAMPLE, columns + j * ROTATION_SAMPLE, ROTATION_SAMPLE) -
                sums[i] * sums[j] / (double)count;
    }
    smote_free(job, columns);
    return covariance;
}

/* Whether there is much more off the diagonal than chance would put there. */
static bool is_correlated(const double *covariance, size_t count, size_t width)
{
    double trace = 0, diagonal = 0;
    for (size_t i = 0; i < width; i++) {
        trace += covariance[i * width + i];
        diagonal += covariance[i * width + i] * covariance[i * width + i];
    }
    double chance = trace * trace / (double)count;
    return dot(covariance, covariance, width * width) > 1.2 * (diagonal + chance);
}

/* One step of modified Gram-Schmidt: `axis` becomes a unit at right angles to those before. */
static void orthonormalise(double *axis, const double *earlier, size_t count, size_t width)
{
    for (; count > 0; count--, earlier += width) {
        double overlap = dot(axis, earlier, width);
        for (size_t i = 0; i < width; i += 2)
            *(Double2 *)(axis + i) -= overlap * *(const Double2 *)(earlier + i);
    }
    double scale = 1 / sqrt(dot(axis, axis, width));
    for (size_t i = 0; i < width; i++)
        axis[i] *= scale;
}

static double *principal_axes(SmoteJob *job, const double *covariance, size_t count, size_t width)
{
    double *axes = smote_alloc(job, width * width, sizeof *axes);
    double *old = SMOTE_NEW(job, double, width);
    for (size_t i = 0; i < width; i++)
        axes[i * width + i] = 1;
    for (size_t step = 0; step < ROUNDS * width; step++) {
        smote_check(job);
        double *axis = axes + step % width * width;
        memcpy(old, axis, width * sizeof *old);
        /* No eigenvalue exceeds `count`, as the points are units. */
        for (size_t i = 0; i < width; i++)
            axis[i] = dot(covariance + i * width, old, width) + RIDGE * (double)count * old[i];
        orthonormalise(axis, axes, step % width, width);
    }
    return axes;
}

float *rotation_fit(SmoteJob *job, const float *sample, size_t count, size_t width)
{
    float *panels = SMOTE_NEW(job, float, (width + PANEL) * width);
    SmoteMark mark = smote_mark(job);
    const double *covariance = covariance_of(job, sample, count, width);
    bool correlated = is_correlated(covariance, count, width);
    if (correlated) {
        const double *axes = principal_axes(job, covariance, count, width);
        for (size_t axis = 0; axis < width; axis++)
            for (size_t i = 0; i < width; i++)
                panels[(axis / PANEL * width + i) * PANEL + axis % PANEL] =
                    (float)axes[axis * width + i];
    }
    smote_release(job, mark);
    if (correlated)
        return panels;
    smote_free(job, panels);
    return NULL;
}
