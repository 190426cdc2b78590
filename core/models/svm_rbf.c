#include "models/svm_rbf.h"

#include <float.h>
#include <math.h>

#include "knn/kernel.h"
#include "support/memory.h"
#include "support/pace.h"
#include "support/vector.h"

enum {
    BLOCKS_PER_TASK = 8
};

static const double LOG2_E = 1.4426950408889634;

/* One feature of a block. A block is one of these for each number, then for each category. */
typedef union RbfLanes {
    float number[RBF_LANES];
    int32_t code[RBF_LANES];
} RbfLanes;

typedef union FloatBits {
    float real;
    int32_t bits;
} FloatBits;

#define ALWAYS_INLINE __attribute__((always_inline)) static inline

/* Rough nanoseconds for one point against one block. */
static size_t block_work(const RbfPoints *points)
{
    return 16 + 2 * points->width;
}

static RbfLanes *block_of(const RbfPoints *points, size_t position)
{
    return points->blocks + position / RBF_LANES * points->width;
}

static RbfPoints with_room(RbfPoints like, size_t count)
{
    like.count = count;
    like.blocks = SMOTE_NEW(like.job, RbfLanes, rbf_padded(count) / RBF_LANES * like.width);
    return like;
}

RbfPoints rbf_points(SmoteJob *job, const Metric *metric, double gamma, const Points *points,
                     const double *origin)
{
    RbfPoints copy = {job, metric->numbers, metric->numbers + metric->categories,
                      .mismatch = (float)fmin(metric->mismatch * gamma * LOG2_E, 100)};
    copy = with_room(copy, points->count);
    double scale = sqrt(gamma * LOG2_E);
    for (size_t i = 0; i < points->count; i++) {
        smote_check_step(job, i);
        RbfLanes *block = block_of(&copy, i);
        size_t row = points->rows[i], lane = i % RBF_LANES;
        for (size_t j = 0; j < metric->numbers; j++) {
            double offset = points->numbers[row * metric->numbers + j] - origin[j];
            block[j].number[lane] = (float)(offset * metric->weights[j] * scale);
        }
        for (size_t j = 0; j < metric->categories; j++)
            block[metric->numbers + j].code[lane] =
                (int32_t)points->codes[row * metric->categories + j];
    }
    return copy;
}

RbfPoints rbf_subset(const RbfPoints *points, const uint32_t *positions, size_t count)
{
    RbfPoints subset = with_room(*points, count);
    for (size_t i = 0; i < count; i++) {
        smote_check_step(points->job, i);
        const RbfLanes *from = block_of(points, positions[i]);
        RbfLanes *to = block_of(&subset, i);
        for (size_t j = 0; j < points->width; j++)
            to[j].code[i % RBF_LANES] = from[j].code[positions[i] % RBF_LANES];
    }
    return subset;
}

/* 2^-x to five digits: Taylor's series for the fraction, and the whole part in the exponent. */
ALWAYS_INLINE float falling_power(float x)
{
    FloatBits bounded = {x};
    bounded.bits = SMOTE_MIN(bounded.bits, (FloatBits){60}.bits); /* keeps the sums quick */
    FloatBits rounded = {bounded.real + ROUNDER};
    float rest = (rounded.real - ROUNDER) - bounded.real;
    float high = (1.3333558e-3F * rest + 9.6181291e-3F) * rest + 5.5504109e-2F;
    FloatBits power = {((high * rest + 0.24022651F) * rest + 0.69314718F) * rest + 1};
    power.bits -= (rounded.bits & 63) << 23;
    return power.real;
}

/*
 * Adds weight * the kernel between one point and each of a block. No lane depends on another, so
 * the compiler's vectors give the same bits at any width.
 */
ALWAYS_INLINE void add_kernel(const RbfPoints *points, size_t position, float weight,
                              const RbfLanes *restrict block, float *restrict sums)
{
    const RbfLanes *own = block_of(points, position);
    size_t own_lane = position % RBF_LANES;
    float distances[RBF_LANES], mismatch = points->mismatch;
#pragma GCC unroll 8
    for (size_t lane = 0; lane < RBF_LANES; lane++)
        distances[lane] = FLT_MIN; /* for 0, GCC would use a slow string instruction */
    for (size_t j = 0; j < points->numbers; j++) {
        float number = own[j].number[own_lane];
#pragma GCC unroll 8
        for (size_t lane = 0; lane < RBF_LANES; lane++)
            distances[lane] += (block[j].number[lane] - number) * (block[j].number[lane] - number);
    }
    for (size_t j = points->numbers; j < points->width; j++) {
        int32_t code = own[j].code[own_lane];
#pragma GCC unroll 8
        for (size_t lane = 0; lane < RBF_LANES; lane++)
            distances[lane] += block[j].code[lane] != code ? mismatch : 0;
    }
#pragma GCC unroll 8
    for (size_t lane = 0; lane < RBF_LANES; lane++)
        sums[lane] += weight * falling_power(distances[lane]);
}

typedef void AddKernel(const RbfPoints *points, size_t position, float weight,
                       const RbfLanes *block, float *sums);

#define ADD_KERNEL_FOR(name, ...) \
    __VA_ARGS__ static void name(const RbfPoints *points, size_t position, float weight, \
                                 const RbfLanes *block, float *sums) \
    { \
        add_kernel(points, position, weight, block, sums); \
    }

ADD_KERNEL_FOR(add_kernel_portably, )
#ifdef __x86_64__
ADD_KERNEL_FOR(add_kernel_with_avx2, __attribute__((target("avx2"))))
#endif

/* Follows the neighbour search, whose choice SMOTE_KERNEL can override. */
static AddKernel *choose_instructions(SmoteJob *job)
{
#ifdef __x86_64__
    if (kernel_choose(job) != &portable_kernel)
        return add_kernel_with_avx2;
#endif
    return add_kernel_portably;
}

float *rbf_matrix(const RbfPoints *points)
{
    AddKernel *add = choose_instructions(points->job);
    size_t stride = rbf_padded(points->count);
    float *matrix = SMOTE_NEW(points->job, float, points->count *stride);
    for (size_t first = 0; first < points->count; first += RBF_LANES) {
        smote_check(points->job);
        for (size_t i = 0; i < points->count; i++)
            add(points, i, 1, block_of(points, first), matrix + i * stride + first);
    }
    return matrix;
}

typedef struct RbfSums {
    AddKernel *add;
    const RbfPoints *sources, *targets;
    const float *weights;
    float *sums;
} RbfSums;

static void sum_blocks(void *context, size_t task, int worker)
{
    const RbfSums *work = context;
    const RbfPoints *sources = work->sources;
    Pace pace = {.job = sources->job, .worker = worker};
    size_t first = task * BLOCKS_PER_TASK * RBF_LANES;
    size_t end = SMOTE_MIN(first + BLOCKS_PER_TASK * RBF_LANES, work->targets->count);
    for (; first < end; first += RBF_LANES) {
        const RbfLanes *block = block_of(work->targets, first);
        for (size_t source = 0; source < sources->count; source++) {
            if (work->weights[source] == 0)
                continue;
            if (pace_stopping(&pace, block_work(sources)))
                return;
            work->add(sources, source, work->weights[source], block, work->sums + first);
        }
    }
}

float *rbf_sums(const RbfPoints *sources, const float *weights, const RbfPoints *targets)
{
    SmoteJob *job = sources->job;
    RbfSums work = {choose_instructions(job), sources, targets, weights,
                    SMOTE_NEW(job, float, rbf_padded(targets->count))};
    size_t weighted = 0, blocks = rbf_padded(targets->count) / RBF_LANES;
    for (size_t i = 0; i < sources->count; i++)
        weighted += weights[i] != 0;
    smote_parallel(job,
                   smote_workers(job, (double)(blocks * weighted) * (double)block_work(sources)),
                   (blocks + BLOCKS_PER_TASK - 1) / BLOCKS_PER_TASK, sum_blocks, &work);
    return work.sums;
}
