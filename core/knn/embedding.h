/*
 * Maps points to floats, whose Euclidean distances are at most the metric's.
 *
 * A category's values go to the corners of a tetrahedron, which tells only four apart. One with
 * more is *compared*: its corners serve only the boxes and the screen, and the scan compares its
 * codes instead. Those corners come last, after the *scored* coordinates.
 */
#ifndef SMOTE_KNN_EMBEDDING_H
#define SMOTE_KNN_EMBEDDING_H

#include <float.h>
#include <math.h>

#include "knn/knn.h"
#include "knn/rotation.h"
#include "knn/subset.h"

/* Embedded points, in any order. */
typedef struct PointCloud {
    float *coordinates;
    uint32_t *positions;
    size_t count, width;
} PointCloud;

/* One of `size` points that are evenly spaced through the cloud. */
static inline const float *cloud_sample(const PointCloud *cloud, size_t index, size_t size)
{
    return cloud->coordinates + index * cloud->count / size * cloud->width;
}

typedef struct Embedding {
    const Metric *metric;
    const Points *references;
    bool farthest;
    const Kernel *kernel;

    size_t width, scored_width; /* multiples of 4; only the second may be 0 */
    size_t unrotated_width;     /* of the scored coordinates */
    double *centre;             /* of each number */
    double scale;               /* brings a typical point to about 1 */
    float edge;                 /* of the tetrahedron: the distance of one mismatch */
    double least_distance;  /* squared, which the categories assumed unequal add to every pair */
    uint8_t *category_axes; /* the scored coordinates that each category takes: 0, 1 or 3 */
    uint32_t *compared;     /* the indexes of the compared categories */
    size_t compared_count;
    size_t code_bytes;        /* the low bytes of their codes that are compared: 1 or 2 */
    const Rotation *rotation; /* of the scored coordinates, or NULL */
    double error;             /* of an embedded point, relative to its norm */
    double rounding;          /* of a sum of squares in floats, relative to the sum */
} Embedding;

/* Coordinates are clamped to this, so that their squares can be summed in floats. */
static const double MOST_COORDINATE = 0x1p40;

/* Sorts the values, which should be few. */
double median(double *values, size_t count);

/* Takes the first four fields of `given`, and learns the rest from a sample of `references`. */
const Embedding *embedding_fit(SmoteJob *job, const Embedding *given, Subset references,
                               bool may_rotate);

/* Has room for `capacity` points, rounded up to whole blocks. */
PointCloud cloud_new(SmoteJob *job, const Embedding *embedding, size_t capacity);
/* A new cloud of all of `references`. */
PointCloud embed_references(SmoteJob *job, const Embedding *embedding, Subset references);
/* Fills the cloud with `count` of a subset of `points`, from its `first` on. */
void embed(SmoteJob *job, const Embedding *embedding, const Points *points, Subset subset,
           size_t first, size_t count, PointCloud *cloud);

static inline uint32_t compared_code(const Embedding *embedding, const Points *points, size_t row,
                                     size_t index)
{
    return points->codes[row * embedding->metric->categories + embedding->compared[index]];
}

static inline size_t compared_bytes(const Embedding *embedding)
{
    return embedding->compared_count * embedding->code_bytes;
}

/* One of a row's compared_bytes(). Codes that agree in these seem equal, which lowers the bound. */
static inline uint8_t compared_byte(const Embedding *embedding, const Points *points, size_t row,
                                    size_t index)
{
    size_t second = embedding->code_bytes - 1;
    return (uint8_t)(compared_code(embedding, points, row, index >> second) >>
                     8 * (index & second));
}

/* At least the norm that an embedded point would have without rounding. */
float embedding_norm(const Embedding *embedding, const float *point);

/*
 * Any reference whose distance is `threshold` or better is embedded within this distance of a query
 * that has this norm. In a search for the farthest it is embedded at least minus this distance
 * away.
 */
static inline float embedding_radius(const Embedding *embedding, double threshold, float norm)
{
    const Metric *metric = embedding->metric;
    double stretch = embedding->error + embedding->rounding;
    double slack = 2 * embedding->error * norm + 0x1p-50;
    if (!embedding->farthest) {
        double rest = SMOTE_MAX(threshold * (1 + 0x1p-50) - embedding->least_distance, 0);
        double radius = sqrt(rest + 0x1p-1000) * embedding->scale * (1 + stretch) + slack;
        return radius < 0x1p60 ? (float)radius : INFINITY;
    }
    double numbers = SMOTE_MIN(threshold, DBL_MAX) * (1 - stretch) - 0x1p-1000 -
                     (double)metric->categories * metric->mismatch;
    double radius = numbers > 0 ? sqrt(numbers) * embedding->scale : 0;
    radius = SMOTE_MIN(radius, MOST_COORDINATE - norm) * (1 - stretch) - slack;
    return radius > 0 ? (float)-radius : 0;
}

#endif
