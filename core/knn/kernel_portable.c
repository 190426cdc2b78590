/* Plain C, which also says what the other kernels compute. */
#include <string.h>

#define TARGET
#define VECTOR_BYTES 16
#define SCREENED_AT_ONCE 1
#include "knn/kernel_loops.h"

static bool runnable(void)
{
    return true;
}

INLINE int16_t low_byte(int16_t pair)
{
    return (int16_t)((int16_t)(uint16_t)((uint16_t)pair << 8) >> 8);
}

INLINE unsigned screen_queries(const ByteBlock *bytes, const ByteQuery queries[SCREENED_AT_ONCE])
{
    uint16_t sums[BLOCK];
    memcpy(sums, bytes->norms, sizeof sums);
    for (size_t pair = 0; pair < bytes->steps; pair++) {
        const Quantised *cells = (const Quantised *)bytes->lanes + pair * BLOCK;
        Quantised own = (Quantised)queries->lanes[pair];
        /* Taking pairs apart by shifts lets the compiler keep to 16-bit lanes. */
        for (size_t i = 0; i < BLOCK; i++)
            sums[i] += (own >> 8) * (cells[i] >> 8) + low_byte(own) * low_byte(cells[i]);
    }
    int16_t least = INT16_MAX;
    for (size_t i = 0; i < BLOCK; i++)
        least = SMOTE_MIN(least, (int16_t)sums[i]);
    return least <= (int16_t)queries->limit;
}

INLINE FloatVector multiply_add(FloatVector a, float b, FloatVector c)
{
    return a * b + c;
}

INLINE bool any_within(const ByteVector counts[BYTE_VECTORS], uint8_t limit)
{
    Long2 within = (Long2)((counts[0] <= limit) | (counts[1] <= limit) | (counts[2] <= limit) |
                           (counts[3] <= limit));
    return (within[0] | within[1]) != 0;
}

INLINE bool score(const BlockStage *stage, const QueryGroup *group, int query)
{
    int32_t *scores = (*stage->scores)[query], sums[BLOCK], least = INT32_MAX;
    if (!stage->start)
        memset(scores, 0, sizeof sums);
    for (size_t i = 0; i < BLOCK; i++)
        sums[i] = (stage->norms[i] >> group->shifts[query]) + scores[i];

    const QuantisedPair *block = stage->norms;
    const Quantised *pair = (const Quantised *)query_pairs(group, query, stage);
    for (size_t left = stage->end - stage->start; left; left -= 2, pair += 2) {
        block += BLOCK;
        const Quantised *quanta = (const Quantised *)block;
        for (size_t i = 0; i < BLOCK; i++)
            sums[i] += pair[0] * quanta[2 * i] + pair[1] * quanta[2 * i + 1];
    }

    for (size_t i = 0; i < BLOCK; i++)
        least = SMOTE_MIN(least, sums[i]);
    memcpy(scores, sums, sizeof sums);
    return least <= stage->limits[query];
}

static uint64_t within(const int32_t scores[BLOCK], int32_t limit)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < BLOCK; i++)
        bits |= (uint64_t)(scores[i] <= limit) << i;
    return bits;
}

const Kernel portable_kernel = {.name = "portable", .lane_bytes = 2, KERNEL_FUNCTIONS};
