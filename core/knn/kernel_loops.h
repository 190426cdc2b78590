/*
 * The loops that every kernel shares. A kernel's file defines TARGET, VECTOR_BYTES and
 * SCREENED_AT_ONCE, and includes this, so that the compiler builds them for its instruction set.
 */
#ifndef SMOTE_KNN_KERNEL_LOOPS_H
#define SMOTE_KNN_KERNEL_LOOPS_H

#include <math.h>
#include <string.h>

#include "knn/kernel.h"
#include "support/vector.h"

#define INLINE TARGET __attribute__((always_inline)) static inline
#define UNROLLED _Pragma("GCC unroll 16")
#define KERNEL_FUNCTIONS \
    .runnable = runnable, .screen = screen, .score_stage = score_stage, .within = within, \
    .test_box = test_box, .quantise = quantise, .limit_admitting = limit_admitting, \
    .multiply = multiply, .add_mismatches = add_mismatches

/* Macros, because passing a Float8 depends on the instruction set. */
#define ABSOLUTE8(values) ((Float8)((Int8)(values)&INT32_MAX))
#define FOLD8(values) \
    (__builtin_shufflevector(values, values, 0, 1, 2, 3) + \
     __builtin_shufflevector(values, values, 4, 5, 6, 7))

enum {
    BUCKETS = 16,
    BYTE_VECTORS = BLOCK / VECTOR_BYTES,
    FLOAT_LANES = VECTOR_BYTES / 4,
};

typedef VECTOR_OF(uint8_t, VECTOR_BYTES) ByteVector;
typedef VECTOR_OF(uint32_t, VECTOR_BYTES / 4) WordVector;
typedef VECTOR_OF(float, FLOAT_LANES) FloatVector;

/* Just under INT16_MAX squared. */
static const float MOST_QUERY_NORM = 1e9F;

INLINE const QuantisedPair *query_pairs(const QueryGroup *group, int query, const BlockStage *stage)
{
    return (const QuantisedPair *)(group->coordinates + (size_t)query * group->width +
                                   stage->start);
}

/* Each kernel defines this: a bit for each query that has a score within its limit. */
INLINE unsigned screen_queries(const ByteBlock *bytes, const ByteQuery queries[SCREENED_AT_ONCE]);

TARGET static size_t screen(const ByteBlock *bytes, const ByteQuery *queries, size_t count,
                            ByteQuery *kept)
{
    const ByteBlock block = *bytes;
    size_t passed = 0, fetched = 0;
    for (size_t i = 0; i < count; i += SCREENED_AT_ONCE) {
        for (size_t line = 0; line < (SCREENED_AT_ONCE + 1) / 2 && fetched < block.upcoming_size;
             line++, fetched += 64)
            __builtin_prefetch(block.upcoming + fetched);
        for (unsigned bits = screen_queries(&block, queries + i); bits; bits &= bits - 1) {
            size_t query = i + (size_t)__builtin_ctz(bits);
            if (query < count)
                kept[passed++] = queries[query];
        }
    }
    return passed;
}

/* Each kernel defines this: whether a score is within the query's limit. If so, it stores the
 * scores. */
INLINE bool score(const BlockStage *stage, const QueryGroup *group, int query);

TARGET static uint32_t score_stage(const BlockStage *stage, const QueryGroup *group, uint32_t live)
{
    uint32_t survivors = 0;
    /* A wide leaf outgrows the cache, so each query fetches its share of the next stage. */
    size_t pairs = (stage->end - stage->start) / 2, lines = pairs < 64 ? 0 : 8;
    const QuantisedPair *upcoming = stage->norms + BLOCK * (1 + pairs);
    for (; live; live &= live - 1) {
        for (size_t i = 0; i < lines; i++, upcoming += 16)
            __builtin_prefetch(upcoming, 0, 2);
        if (score(stage, group, __builtin_ctz(live)))
            survivors |= live & -live;
    }
    return survivors;
}

/* Each kernel defines this: whether any byte is at most `limit`. */
INLINE bool any_within(const ByteVector counts[BYTE_VECTORS], uint8_t limit);

TARGET static uint64_t within(const int32_t scores[BLOCK], int32_t limit);

/* Returns whether any distance is within the query's limit. */
INLINE bool store_distances(const CodeBlock *block, const CodeQuery *query, const uint8_t *counts,
                            int32_t *scores)
{
    float distances[BLOCK];
    if (!block->has_scores)
        memset(scores, 0, sizeof distances);
    for (size_t i = 0; i < BLOCK; i++)
        distances[i] = (float)scores[i] * query->weight + query->offset +
                       (float)counts[i] * block->mismatch +
                       (float)(block->positions[i] > query->last_tie) * block->tie_penalty;
    memcpy(scores, distances, sizeof distances);
    return within(scores, query->limit) != 0;
}

INLINE ByteVector equal_bytes(const ByteVector *codes, uint32_t repeated)
{
    return (ByteVector)(*codes == (ByteVector)((WordVector){0} + repeated));
}

INLINE uint32_t add_mismatches_of_size(CodeBlock block, const CodeQuery *queries, uint32_t live,
                                       size_t code_bytes)
{
    uint32_t survivors = 0;
    for (; live; live &= live - 1) {
        int member = __builtin_ctz(live);
        const CodeQuery *query = &queries[member];
        const ByteVector *codes = (const ByteVector *)block.codes;
        ByteVector counts[BYTE_VECTORS];
        UNROLLED
        for (int i = 0; i < BYTE_VECTORS; i++)
            counts[i] = (ByteVector){0} + (uint8_t)block.categories;
        const uint32_t *own = query->codes, *end = own + block.categories * code_bytes;
        for (; own < end; own += code_bytes, codes += BYTE_VECTORS * code_bytes) {
            UNROLLED
            for (int i = 0; i < BYTE_VECTORS; i++) {
                ByteVector equal = equal_bytes(codes + i, own[0]);
                if (code_bytes == 2)
                    equal &= equal_bytes(codes + BYTE_VECTORS + i, own[1]);
                counts[i] += equal; /* a match is -1 */
            }
        }
        if (!any_within(counts, query->most_mismatches))
            continue;
        uint8_t bytes[BLOCK];
        memcpy(bytes, counts, sizeof bytes);
        survivors |= (uint32_t)store_distances(&block, query, bytes, (*block.scores)[member])
                     << member;
    }
    return survivors;
}

TARGET static uint32_t add_mismatches(const CodeBlock *block, const CodeQuery *queries,
                                      uint32_t live)
{
    return block->code_bytes == 1 ? add_mismatches_of_size(*block, queries, live, 1)
                                  : add_mismatches_of_size(*block, queries, live, 2);
}

/* Four times the squared distances to a box's nearest point, or with `side` 1 its farthest. */
INLINE Float4 box_distances(const float *const points[4], const float *centres, const float *halves,
                            size_t width, float side)
{
    Float8 wide[4] = {{0}};
    Float4 sums[4];
    size_t i = 0;
    for (; i + 8 <= width; i += 8) {
        Float8 centre = *(const Float8 *)(centres + i), half = side * *(const Float8 *)(halves + i);
        UNROLLED
        for (int j = 0; j < 4; j++) {
            Float8 gaps = ABSOLUTE8(*(const Float8 *)(points[j] + i) - centre) + half;
            gaps += ABSOLUTE8(gaps);
            wide[j] += gaps * gaps;
        }
    }
    UNROLLED
    for (int j = 0; j < 4; j++) {
        sums[j] = FOLD8(wide[j]);
        if (i < width) {
            Float4 gaps =
                absolute4(*(const Float4 *)(points[j] + i) - *(const Float4 *)(centres + i)) +
                side * *(const Float4 *)(halves + i);
            gaps += absolute4(gaps);
            sums[j] += gaps * gaps;
        }
    }
    return pair_sums4(pair_sums4(sums[0], sums[1]), pair_sums4(sums[2], sums[3]));
}

TARGET static size_t test_box(const QueryBatch *shared, const float *box, const uint16_t *queries,
                              size_t count, uint16_t *kept)
{
    const QueryBatch batch = *shared;
    size_t width = batch.boxed_width;
    float side = batch.farthest ? 1 : -1;
    size_t kept_count = 0;
    for (size_t first = 0; first < count; first += 4) {
        const float *points[4];
        Float4 radii;
        UNROLLED
        for (int j = 0; j < 4; j++) {
            points[j] = batch.coordinates + queries[first + j] * batch.width;
            radii[j] = batch.radii[queries[first + j]];
        }
        Int4 touching = -side * box_distances(points, box, box + batch.width, width, side) <=
                        4 * radii * absolute4(radii);
        touching &= (Int4){0, 1, 2, 3} < (int32_t)(count - first);
        UNROLLED
        for (int j = 0; j < 4; j++) {
            kept[kept_count] = queries[first + j];
            kept_count += touching[j] & 1;
        }
    }
    return kept_count;
}

/* Returns the squared norm. The coordinates are garbage if it is over MOST_QUERY_NORM. */
INLINE float quantise_query(const float *point, const float *centre, float scale, QueryGroup *group,
                            size_t query)
{
    size_t width = group->width;
    Quantised *quanta = group->coordinates + query * width;
    StageLimits *bounds = group->stages;
    Float8 wide = {0};
    float norm = 0;
    for (size_t i = 0; i < width; bounds++) {
        size_t end = stage_end(i, width);
        for (; i + 8 <= end; i += 8) {
            Float8 cells = (*(const Float8 *)(point + i) - *(const Float8 *)(centre + i)) * scale;
            cells += ROUNDER;
            *(Short8 *)(quanta + i) = __builtin_convertvector((Int8)cells, Short8);
            wide += (cells - ROUNDER) * (cells - ROUNDER);
        }
        Float4 sums = FOLD8(wide);
        if (i < end) {
            Float4 cells = (*(const Float4 *)(point + i) - *(const Float4 *)(centre + i)) * scale;
            cells += ROUNDER;
            *(Short4 *)(quanta + i) = __builtin_convertvector((Int4)cells, Short4);
            sums += (cells - ROUNDER) * (cells - ROUNDER);
            i = end;
        }
        bounds->norms[query] = norm = sum4(sums);
    }
    return norm;
}

TARGET static void quantise(const QueryBatch *batch, const uint16_t *queries, const float *centre,
                            float scale, QueryGroup *group)
{
    for (size_t i = 0; i < group->count; i++) {
        const float *point = batch->coordinates + queries[i] * batch->width;
        int32_t shift = 0;
        float step = 1, scaled = scale;
        while (quantise_query(point, centre, scaled, group, i) > MOST_QUERY_NORM) {
            shift += 2;
            step *= 4;
            scaled /= 4;
        }
        group->shifts[i] = SMOTE_MIN(shift, 31);
        group->steps[i] = step;
    }
}

/* Deals the scores into buckets, and returns the `wanted`th lowest of their minima. */
INLINE int32_t limit_by_minima(BlockScores *scores, size_t blocks, size_t query, int32_t wanted)
{
    int32_t minima[BUCKETS], lower[BUCKETS], limit = INT32_MIN;
    for (size_t lane = 0; lane < BUCKETS; lane++) {
        minima[lane] = INT32_MAX;
        lower[lane] = 0;
    }
    for (size_t block = 0; block < blocks; block++)
        for (size_t first = 0; first < BLOCK; first += BUCKETS)
            for (size_t lane = 0; lane < BUCKETS; lane++)
                minima[lane] = SMOTE_MIN(minima[lane], scores[block][query][first + lane]);
    for (size_t other = 0; other < BUCKETS; other++)
        for (size_t lane = 0; lane < BUCKETS; lane++)
            lower[lane] += minima[other] < minima[lane];
    for (size_t lane = 0; lane < BUCKETS; lane++)
        minima[lane] = lower[lane] < wanted ? minima[lane] : INT32_MIN;
    for (size_t lane = 0; lane < BUCKETS; lane++)
        limit = SMOTE_MAX(limit, minima[lane]);
    return limit;
}

INLINE int32_t limit_by_bisection(BlockScores *scores, size_t blocks, size_t query, int32_t wanted)
{
    int64_t low = limit_by_minima(scores, blocks, query, 1), high = INT32_MAX - 1;
    while (low < high) {
        int32_t middle = (int32_t)((low + high) >> 1), admitted = 0;
        for (size_t block = 0; block < blocks; block++)
            for (size_t lane = 0; lane < BLOCK; lane++)
                admitted += scores[block][query][lane] <= middle;
        if (admitted < wanted)
            low = middle + 1;
        else if (admitted > wanted + wanted / 8)
            high = middle;
        else
            return middle;
    }
    return (int32_t)high;
}

TARGET static int32_t limit_admitting(BlockScores *scores, size_t blocks, size_t query,
                                      size_t wanted)
{
    return wanted <= BUCKETS * 3 / 4 ? limit_by_minima(scores, blocks, query, (int32_t)wanted)
                                     : limit_by_bisection(scores, blocks, query, (int32_t)wanted);
}

/* Each kernel defines this: a * b + c, which may be rounded once or twice. */
INLINE FloatVector multiply_add(FloatVector a, float b, FloatVector c);

/* Four rows by two vectors of columns. Eight sums hide the latency, and take only six loads. */
INLINE void multiply_tile(const float *rows, size_t stride, const float *columns, size_t depth,
                          float *products)
{
    FloatVector sums[4][2] = {{{0}}};
    for (size_t i = 0; i < depth; i++, columns += PANEL) {
        FloatVector left = ((const FloatVector *)columns)[0];
        FloatVector right = ((const FloatVector *)columns)[1];
        UNROLLED
        for (size_t row = 0; row < 4; row++) {
            sums[row][0] = multiply_add(left, rows[row * stride + i], sums[row][0]);
            sums[row][1] = multiply_add(right, rows[row * stride + i], sums[row][1]);
        }
    }
    UNROLLED
    for (size_t i = 0; i < 8; i++)
        ((FloatVector *)(products + i / 2 * PANEL))[i % 2] = sums[i / 2][i % 2];
}

TARGET static void multiply(const float *rows, size_t count, size_t stride, const float *panel,
                            size_t depth, float (*products)[PANEL])
{
    for (size_t column = 0; column < PANEL; column += (size_t)2 * FLOAT_LANES)
        for (size_t row = 0; row < count; row += 4)
            multiply_tile(rows + row * stride, stride, panel + column, depth,
                          products[row] + column);
}

#endif
