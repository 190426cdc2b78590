/* A few rounds of orthogonal iteration. Poor axes only cost time, but they must be orthogonal. */
#include "knn/rotation.h"

#include <math.h>
#include <string.h>

#include "support/memory.h"
#include "support/vector.h"

enum {
    ROUNDS = 3,
    LEAST_ROTATED_WIDTH = 6,
    LEADING_AXES = 128,
    /* Past this, a projection and its remainder cost less than a whole rotation. */
    MOST_WHOLE_WIDTH = 2 * LEADING_AXES,
    MOST_ROTATED_WIDTH = 4096,
};

/* Bounds the condition number, on which the accuracy of Gram-Schmidt depends. */
static const double RIDGE = 1e-4;

typedef struct Matrix {
    float *values;
    size_t rows, columns, stride;
} Matrix;

static size_t axes_for(size_t width)
{
    return width <= MOST_WHOLE_WIDTH ? width : LEADING_AXES;
}

size_t rotation_sample_size(size_t width)
{
    return width <= LEADING_AXES ? 512 : 2048;
}

bool rotation_is_affordable(size_t width, size_t references, size_t queries)
{
    if (width < LEAST_ROTATED_WIDTH || width > MOST_ROTATED_WIDTH)
        return false;
    /* In rough nanoseconds for each coordinate. */
    double scan = (double)references * (double)queries / 100, axes = (double)axes_for(width);
    double fit =
        (double)rotation_sample_size(width) * (ROUNDS * axes / 15 + 8) + ROUNDS * axes * axes / 2;
    double apply = (double)SMOTE_MIN(width, MOST_WHOLE_WIDTH) * (double)(references + queries) / 30;
    return fit + apply < scan / 4;
}

static Matrix matrix_new(SmoteJob *job, size_t rows, size_t columns)
{
    return (Matrix){SMOTE_NEW(job, float, rows *columns), rows, columns, columns};
}

/* Stores a matrix, or its transpose, as the right-hand side of multiply(). */
static void pack_panels(SmoteJob *job, Matrix matrix, bool transposed, float *panels)
{
    size_t depth = transposed ? matrix.columns : matrix.rows;
    for (size_t row = 0; row < matrix.rows; row++) {
        smote_check_step(job, row * 16);
        for (size_t column = 0; column < matrix.columns; column++) {
            size_t i = transposed ? column : row, j = transposed ? row : column;
            panels[panel_place(i, j, depth)] = matrix.values[row * matrix.stride + column];
        }
    }
}

static float *panels_new(SmoteJob *job, size_t rows, size_t columns)
{
    return SMOTE_NEW(job, float, rows *(columns + PANEL));
}

/* Rows and columns come in multiples of 4. A worker thread may not fail, so it passes no job. */
static void multiply(SmoteJob *job, const Kernel *kernel, Matrix left, const float *panels,
                     Matrix product)
{
    float tile[BLOCK][PANEL];
    for (size_t first = 0; first < product.rows; first += BLOCK) {
        size_t rows = SMOTE_MIN(BLOCK, product.rows - first);
        for (size_t column = 0; column < product.columns; column += PANEL) {
            if (job)
                smote_check(job);
            kernel->multiply(left.values + first * left.stride, rows, left.stride,
                             panels + column * left.columns, left.columns, tile);
            float *corner = product.values + first * product.stride + column;
            for (size_t row = 0; row < rows; row++)
                for (size_t i = 0; i < PANEL && column + i < product.columns; i += 4)
                    *(Float4 *)(corner + row * product.stride + i) = *(Float4 *)(tile[row] + i);
        }
    }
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

/*
 * A row for each coordinate, and a column for each point. Points are scaled to unit length, so that
 * an outlier counts for no more than any other, and then centred.
 */
static Matrix directions_of(SmoteJob *job, const float *sample, size_t width)
{
    size_t count = rotation_sample_size(width);
    Matrix directions = matrix_new(job, width, count);
    double *scales = SMOTE_NEW(job, double, count);
    for (size_t point = 0; point < count; point++) {
        double norm = 0;
        for (const float *value = sample + point * width; value < sample + (point + 1) * width;
             value++)
            norm += (double)*value * *value;
        scales[point] = norm > 0 ? 1 / sqrt(norm) : 0;
    }
    for (size_t i = 0; i < width; i++) {
        smote_check(job);
        float *row = directions.values + i * count, sum = 0;
        for (size_t point = 0; point < count; point++)
            sum += row[point] = (float)(sample[point * width + i] * scales[point]);
        for (size_t point = 0; point < count; point++)
            row[point] -= sum / (float)count;
    }
    return directions;
}

/* Whether the covariance of the first columns has much more off its diagonal than chance gives. */
static bool is_correlated(SmoteJob *job, const Kernel *kernel, Matrix directions,
                          const float *by_point)
{
    size_t width = SMOTE_MIN(directions.rows, MOST_WHOLE_WIDTH);
    Matrix covariance = matrix_new(job, width, width);
    multiply(job, kernel, directions, by_point, covariance);
    double trace = 0, diagonal = 0, all = 0;
    for (size_t i = 0; i < width * width; i++) {
        double value = covariance.values[i];
        all += value * value;
        if (i % (width + 1) == 0) {
            trace += value;
            diagonal += value * value;
        }
    }
    return all > 1.2 * (diagonal + trace * trace / (double)directions.columns);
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

/* Fills a row for each axis. Each round multiplies them by the covariance, in two halves. */
static void find_axes(SmoteJob *job, const Kernel *kernel, Matrix directions, const float *by_point,
                      Matrix axes)
{
    size_t width = axes.columns, count = directions.columns;
    float *by_coordinate = panels_new(job, width, count);
    pack_panels(job, directions, false, by_coordinate);
    Matrix projections = matrix_new(job, axes.rows, count),
           grown = matrix_new(job, axes.rows, width);
    double *exact = SMOTE_NEW(job, double, axes.rows *width);
    for (size_t axis = 0; axis < axes.rows; axis++)
        axes.values[axis * width + axis] = 1;
    for (size_t round = 1; round <= ROUNDS; round++) {
        multiply(job, kernel, axes, by_coordinate, projections);
        multiply(job, kernel, projections, by_point, grown);
        for (size_t axis = 0, start = 0; axis < axes.rows; axis++, start += width) {
            smote_check(job);
            /* No eigenvalue exceeds `count`, as the points are units. */
            for (size_t i = start; i < start + width; i++)
                exact[i] = grown.values[i] + RIDGE * (double)count * axes.values[i];
            /* A second pass removes the rounding errors of the first. */
            for (int pass = 0; pass < (round == ROUNDS ? 2 : 1); pass++)
                orthonormalise(exact + start, exact, axis, width);
            for (size_t i = start; i < start + width; i++)
                axes.values[i] = (float)exact[i];
        }
    }
}

const Rotation *rotation_fit(SmoteJob *job, const Kernel *kernel, const float *sample, size_t width)
{
    size_t count = axes_for(width);
    Rotation *rotation = SMOTE_NEW(job, Rotation, 1);
    float *to_axes = panels_new(job, width, count), *from_axes = panels_new(job, count, width);
    *rotation = (Rotation){width, count, count < width ? count + width : width, to_axes, from_axes};

    SmoteMark mark = smote_mark(job);
    Matrix directions = directions_of(job, sample, width);
    float *by_point = panels_new(job, directions.columns, width);
    pack_panels(job, directions, true, by_point);
    bool correlated = is_correlated(job, kernel, directions, by_point);
    if (correlated) {
        Matrix axes = matrix_new(job, count, width);
        find_axes(job, kernel, directions, by_point, axes);
        pack_panels(job, axes, true, to_axes);
        pack_panels(job, axes, false, from_axes);
    }
    smote_release(job, mark);
    return correlated ? rotation : NULL;
}

void rotation_apply(const Rotation *rotation, const Kernel *kernel, const float *points,
                    float *results, size_t stride)
{
    size_t width = rotation->width;
    Matrix projections = {results, BLOCK, rotation->axes, stride};
    multiply(NULL, kernel, (Matrix){(float *)points, BLOCK, width, width}, rotation->to_axes,
             projections);
    if (rotation->axes == width)
        return;
    float *remainders = results + rotation->axes;
    multiply(NULL, kernel, projections, rotation->from_axes,
             (Matrix){remainders, BLOCK, width, stride});
    for (size_t point = 0; point < BLOCK; point++, points += width, remainders += stride)
        for (size_t i = 0; i < width; i += 4)
            *(Float4 *)(remainders + i) =
                *(const Float4 *)(points + i) - *(Float4 *)(remainders + i);
}
