#include "knn/embedding.h"

#include <string.h>

#include "knn/exact.h"
#include "support/memory.h"
#include "support/threads.h"
#include "support/vector.h"

enum {
    CENTRE_SAMPLE = 15,
    CATEGORY_SAMPLE = 256,
    /* A category is compared once this many pairs of the sample differ but share a corner. */
    LEAST_COLLISIONS = 3,
    MOST_COMPARED = UINT8_MAX, /* mismatches are counted in a byte */
    COORDINATES_PER_TASK = 1 << 15,
    LOOK_AHEAD = 8,
};

typedef VECTOR_OF(double, 4) Double4;

/* The corners of a regular tetrahedron. The first coordinate alone parts odd from even. */
static const float CORNERS[4][3] = {{1, 1, 1}, {-1, 1, -1}, {1, -1, -1}, {-1, -1, 1}};

/* Codes that share a corner seem equal, which only lowers the bound. */
static unsigned corner_of(uint32_t code)
{
    return code % 251 % 4;
}

static size_t sample_row(const Points *points, Subset subset, size_t index, size_t sample_size)
{
    return points->rows[subset_position(subset, index * subset.count / sample_size)];
}

double median(double *values, size_t count)
{
    for (size_t i = 1; i < count; i++)
        for (size_t j = i; j > 0; j--) {
            double low = SMOTE_MIN(values[j - 1], values[j]);
            values[j] = SMOTE_MAX(values[j - 1], values[j]);
            values[j - 1] = low;
        }
    return values[count / 2];
}

/* Medians, so that outliers do not cost the other points their precision. */
static void fit_numbers(SmoteJob *job, Embedding *embedding, Subset subset)
{
    const Metric *metric = embedding->metric;
    const Points *references = embedding->references;
    double values[CENTRE_SAMPLE], extents[CENTRE_SAMPLE] = {0};
    const double *rows[CENTRE_SAMPLE];
    for (size_t i = 0; i < CENTRE_SAMPLE && metric->numbers; i++)
        rows[i] = references->numbers +
                  sample_row(references, subset, i, CENTRE_SAMPLE) * metric->numbers;
    for (size_t column = 0; column < metric->numbers; column++) {
        smote_check_step(job, column + 1);
        for (size_t i = 0; i < CENTRE_SAMPLE; i++)
            values[i] = rows[i][column];
        double centre = embedding->centre[column] = median(values, CENTRE_SAMPLE);
        for (size_t i = 0; i < CENTRE_SAMPLE; i++) {
            double extent = fabs((rows[i][column] - centre) * metric->weights[column]);
            extents[i] = SMOTE_MAX(extents[i], extent);
        }
    }

    size_t count = 0;
    for (size_t i = 0; i < CENTRE_SAMPLE; i++)
        if (extents[i] > 0)
            extents[count++] = extents[i];
    double typical = count ? median(extents, count) : 0;
    if (typical == 0)
        typical = metric->categories ? sqrt(metric->mismatch) : 1;
    embedding->scale = 1 / SMOTE_MAX(0x1p-500, SMOTE_MIN(typical, 0x1p500));
}

/* Returns the scored coordinates that the categories take. */
static size_t fit_categories(SmoteJob *job, Embedding *embedding, Subset subset)
{
    const Points *references = embedding->references;
    size_t categories = embedding->metric->categories, axes = 0, unequal = 0;
    size_t sample_size = SMOTE_MIN(subset.count, CATEGORY_SAMPLE);
    for (size_t column = 0; column < categories; column++) {
        smote_check_step(job, column + 1);
        if (is_assumed_unequal(embedding->metric, column)) {
            unequal++;
            continue;
        }
        unsigned seen = 0, collisions = 0, bits = 0;
        for (size_t i = 0; i < sample_size; i++) {
            size_t row = sample_row(references, subset, i, sample_size);
            size_t other_row = sample_row(references, subset, i * 97 % sample_size, sample_size);
            uint32_t code = references->codes[row * categories + column];
            uint32_t other = references->codes[other_row * categories + column];
            seen |= 1U << corner_of(code);
            bits |= code;
            collisions += code != other && corner_of(code) == corner_of(other);
        }
        if (collisions >= LEAST_COLLISIONS && embedding->compared_count < MOST_COMPARED) {
            embedding->compared[embedding->compared_count++] = (uint32_t)column;
            if (bits > UINT8_MAX)
                embedding->code_bytes = 2;
            continue;
        }
        bool parity_suffices = !(seen & seen >> 2);
        axes += embedding->category_axes[column] = parity_suffices ? 1 : 3;
    }
    embedding->least_distance = fmin((double)unequal * embedding->metric->mismatch, DBL_MAX);
    return axes;
}

static float clamp(double coordinate)
{
    coordinate = SMOTE_MIN(coordinate, MOST_COORDINATE);
    return (float)SMOTE_MAX(coordinate, -MOST_COORDINATE);
}

static void embed_numbers(const Embedding *embedding, const double *numbers, float *point)
{
    const Metric *metric = embedding->metric;
    const double *centre = embedding->centre, *weights = metric->weights;
    double scale = embedding->scale;
    size_t i = 0;
    for (; i + 4 <= metric->numbers; i += 4) {
        const Float4 most = (Float4){0} + (float)MOST_COORDINATE;
        Double4 exact = (*(const Double4 *)(numbers + i) - *(const Double4 *)(centre + i)) *
                        *(const Double4 *)(weights + i) * scale;
        *(Float4 *)(point + i) =
            greatest4(least4(__builtin_convertvector(exact, Float4), most), -most) + 0.0F;
    }
    for (; i < metric->numbers; i++)
        point[i] = clamp((numbers[i] - centre[i]) * weights[i] * scale) + 0.0F; /* no -0 */
}

/* Different corners are one mismatch apart. Returns the next free coordinate. */
static inline float *embed_code(const Embedding *embedding, uint32_t code, size_t axes,
                                float *point)
{
    float size = embedding->edge * (axes == 1 ? 0.5F : 0.35355339F); /* 1 / sqrt(8), rounded down */
    for (size_t axis = 0; axis < axes; axis++)
        *point++ = CORNERS[corner_of(code)][axis] * size;
    return point;
}

/* Writes the scored coordinates, before any rotation. */
static void embed_scored(const Embedding *embedding, const Points *points, size_t row, float *point)
{
    const Metric *metric = embedding->metric;
    if (embedding->unrotated_width)
        *(Float4 *)(point + embedding->unrotated_width - 4) = (Float4){0};
    if (metric->numbers)
        embed_numbers(embedding, points->numbers + row * metric->numbers, point);
    point += metric->numbers;
    for (size_t i = 0; i < metric->categories; i++)
        point = embed_code(embedding, points->codes[row * metric->categories + i],
                           embedding->category_axes[i], point);
}

/* The padding after these stays as it was allocated, zero. */
static void embed_compared(const Embedding *embedding, const Points *points, size_t row,
                           float *point)
{
    point += embedding->scored_width;
    for (size_t i = 0; i < embedding->compared_count; i++)
        point = embed_code(embedding, compared_code(embedding, points, row, i), 3, point);
}

static void fit_rotation(SmoteJob *job, Embedding *embedding, Subset subset)
{
    const Points *references = embedding->references;
    size_t width = embedding->unrotated_width, count = rotation_sample_size(width);
    float *sample = smote_alloc(job, count * width, sizeof *sample);
    for (size_t i = 0; i < count; i++) {
        smote_check_step(job, i * 16);
        embed_scored(embedding, references, sample_row(references, subset, i, count),
                     sample + i * width);
    }
    const Rotation *rotation = embedding->rotation =
        rotation_fit(job, embedding->kernel, sample, width);
    if (rotation) {
        embedding->scored_width = rotation->rotated_width;
        embedding->error *= (double)(rotation->rotated_width + 4) * sqrt((double)rotation->axes);
    }
    smote_free(job, sample);
}

static size_t whole_vectors(size_t width)
{
    return (width + 3) / 4 * 4;
}

const Embedding *embedding_fit(SmoteJob *job, const Embedding *given, Subset references,
                               bool may_rotate)
{
    Embedding *embedding = SMOTE_NEW(job, Embedding, 1);
    *embedding = (Embedding){given->metric, given->references, given->farthest,
                             given->kernel, .code_bytes = 1,   .error = 0x1p-23};
    const Metric *metric = embedding->metric;
    embedding->centre = SMOTE_NEW(job, double, metric->numbers);
    embedding->category_axes = SMOTE_NEW(job, uint8_t, metric->categories);
    embedding->compared = SMOTE_NEW(job, uint32_t, metric->categories);
    fit_numbers(job, embedding, references);
    embedding->edge = clamp(sqrt(metric->mismatch) * embedding->scale);
    /* Corners give no upper bound, so a search for the farthest assumes that all codes differ. */
    size_t scored =
        metric->numbers + (embedding->farthest ? 0 : fit_categories(job, embedding, references));
    if (embedding->compared_count == 0)
        scored = SMOTE_MAX(scored, 1);
    embedding->scored_width = embedding->unrotated_width = whole_vectors(scored);
    if (may_rotate && scored > 4)
        fit_rotation(job, embedding, references);
    embedding->width = embedding->scored_width + whole_vectors(3 * embedding->compared_count);
    embedding->rounding = (double)(embedding->width + 16) * 0x1p-23;
    return embedding;
}

float embedding_norm(const Embedding *embedding, const float *point)
{
    Float4 sums = {0};
    for (size_t i = 0; i < embedding->width; i += 4)
        sums += *(const Float4 *)(point + i) * *(const Float4 *)(point + i);
    return (float)(sqrtf(sum4(sums)) * (1 + 2 * (embedding->error + embedding->rounding)));
}

PointCloud cloud_new(SmoteJob *job, const Embedding *embedding, size_t capacity)
{
    capacity = (capacity + BLOCK - 1) / BLOCK * BLOCK;
    return (PointCloud){.coordinates = SMOTE_NEW(job, float, capacity * embedding->width),
                        .positions = SMOTE_NEW(job, uint32_t, capacity),
                        .width = embedding->width};
}

typedef struct EmbeddingWork {
    const Embedding *embedding;
    const Points *points;
    size_t points_per_task;
    const PointCloud *cloud;
    float *unrotated; /* a block for each worker */
} EmbeddingWork;

static void embed_part(void *context, size_t task, int worker)
{
    const EmbeddingWork *work = context;
    const Embedding *embedding = work->embedding;
    const PointCloud *cloud = work->cloud;
    const uint32_t *rows = work->points->rows, *positions = cloud->positions;
    size_t width = cloud->width, start = task * work->points_per_task;
    size_t end = SMOTE_MIN(start + work->points_per_task, cloud->count);
    for (; start < end; start += BLOCK) {
        float *result = cloud->coordinates + start * width;
        float *block =
            embedding->rotation ? work->unrotated + (size_t)worker * BLOCK * width : result;
        size_t stride = embedding->rotation ? embedding->unrotated_width : width;
        for (size_t i = start; i < SMOTE_MIN(start + BLOCK, end); i++) {
            if (i + LOOK_AHEAD < end)
                prefetch_row(embedding->metric, work->points, rows[positions[i + LOOK_AHEAD]]);
            size_t row = rows[positions[i]];
            embed_scored(embedding, work->points, row, block + (i - start) * stride);
            embed_compared(embedding, work->points, row, result + (i - start) * width);
        }
        if (embedding->rotation)
            rotation_apply(embedding->rotation, embedding->kernel, block, result, width);
    }
}

void embed(SmoteJob *job, const Embedding *embedding, const Points *points, Subset subset,
           size_t first, size_t count, PointCloud *cloud)
{
    cloud->count = count;
    for (size_t i = 0; i < count; i++) {
        smote_check_step(job, i);
        cloud->positions[i] = subset_position(subset, first + i);
    }
    size_t width = embedding->width;
    int workers = smote_workers(job, (double)(count * width) * 2);
    EmbeddingWork work = {.embedding = embedding,
                          .points = points,
                          .points_per_task = (COORDINATES_PER_TASK / width / BLOCK + 1) * BLOCK,
                          .cloud = cloud};
    if (embedding->rotation)
        work.unrotated = smote_alloc(job, (size_t)workers * BLOCK * width, sizeof(float));
    smote_parallel(job, workers, (count - 1) / work.points_per_task + 1, embed_part, &work);
    smote_free(job, work.unrotated);
}

PointCloud embed_references(SmoteJob *job, const Embedding *embedding, Subset references)
{
    PointCloud cloud = cloud_new(job, embedding, references.count);
    embed(job, embedding, embedding->references, references, 0, references.count, &cloud);
    return cloud;
}
