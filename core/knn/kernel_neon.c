#include "knn/kernel.h"

#ifdef __aarch64__
#include <arm_neon.h>

#define TARGET
#define VECTOR_BYTES 16
#define SCREENED_AT_ONCE 2
#include "knn/kernel_loops.h"

enum {
    VECTORS = BLOCK / 4,
    SHORT_VECTORS = BLOCK / 8,
};

static bool runnable(void)
{
    return true;
}

INLINE unsigned screen_queries(const ByteBlock *bytes, const ByteQuery queries[SCREENED_AT_ONCE])
{
    const int8_t *block = (const int8_t *)bytes->lanes;
    int16x8_t sums[2][SHORT_VECTORS];
    UNROLLED
    for (int i = 0; i < SHORT_VECTORS; i++)
        sums[0][i] = sums[1][i] = vld1q_s16((const int16_t *)bytes->norms + 8 * i);
    for (size_t pair = 0; pair < bytes->steps; pair++) {
        int8x16x2_t own[2] = {vld2q_dup_s8((const int8_t *)(queries[0].lanes + pair)),
                              vld2q_dup_s8((const int8_t *)(queries[1].lanes + pair))};
        UNROLLED
        for (int i = 0; i < SHORT_VECTORS; i += 2, block += 32) {
            int8x16x2_t cells = vld2q_s8(block);
            UNROLLED
            for (int j = 0; j < 4; j++) {
                int16x8_t *two = &sums[j / 2][i];
                int8x16_t a = cells.val[j % 2], b = own[j / 2].val[j % 2];
                two[0] = vmlal_s8(two[0], vget_low_s8(a), vget_low_s8(b));
                two[1] = vmlal_high_s8(two[1], a, b);
            }
        }
    }

    unsigned bits = 0;
    UNROLLED
    for (int query = 0; query < 2; query++) {
        int16x8_t least = sums[query][0];
        UNROLLED
        for (int i = 1; i < SHORT_VECTORS; i++)
            least = vminq_s16(least, sums[query][i]);
        bits |= (unsigned)(vminvq_s16(least) <= (int16_t)queries[query].limit) << query;
    }
    return bits;
}

INLINE FloatVector multiply_add(FloatVector a, float b, FloatVector c)
{
    return vfmaq_n_f32(c, a, b);
}

INLINE bool any_within(const ByteVector counts[BYTE_VECTORS], uint8_t limit)
{
    return vminvq_u8(vminq_u8(vminq_u8(counts[0], counts[1]), vminq_u8(counts[2], counts[3]))) <=
           limit;
}

INLINE bool score(const BlockStage *stage, const QueryGroup *group, int query)
{
    const QuantisedPair *block = stage->norms;
    int32x4_t *scores = (int32x4_t *)(*stage->scores)[query], sums[VECTORS];
    UNROLLED
    for (int i = 0; i < VECTORS; i++) {
        sums[i] = vshlq_s32(vld1q_s32(block + 4 * i), vdupq_n_s32(-group->shifts[query]));
        if (stage->start)
            sums[i] = vaddq_s32(sums[i], scores[i]);
    }

    const Quantised *pair = (const Quantised *)query_pairs(group, query, stage);
    for (size_t left = stage->end - stage->start; left; left -= 2, pair += 2) {
        int16x8_t first = vdupq_n_s16(pair[0]), second = vdupq_n_s16(pair[1]);
        block += BLOCK;
        UNROLLED
        for (int i = 0; i < VECTORS; i += 2) {
            int16x8x2_t parts = vld2q_s16((const Quantised *)(block + 4 * i));
            sums[i] = vmlal_s16(sums[i], vget_low_s16(parts.val[0]), vget_low_s16(first));
            sums[i] = vmlal_s16(sums[i], vget_low_s16(parts.val[1]), vget_low_s16(second));
            sums[i + 1] = vmlal_high_s16(sums[i + 1], parts.val[0], first);
            sums[i + 1] = vmlal_high_s16(sums[i + 1], parts.val[1], second);
        }
    }

    int32x4_t least = sums[0];
    UNROLLED
    for (int i = 1; i < VECTORS; i++)
        least = vminq_s32(least, sums[i]);
    if (vminvq_s32(least) > stage->limits[query])
        return false;
    UNROLLED
    for (int i = 0; i < VECTORS; i++)
        scores[i] = sums[i];
    return true;
}

TARGET static uint64_t within(const int32_t scores[BLOCK], int32_t limit)
{
    const uint32x4_t lane_bits = {1, 2, 4, 8};
    uint64_t bits = 0;
    UNROLLED
    for (int i = 0; i < VECTORS; i++) {
        uint32x4_t lanes = vcleq_s32(vld1q_s32(scores + 4 * i), vdupq_n_s32(limit));
        bits |= (uint64_t)vaddvq_u32(vandq_u32(lanes, lane_bits)) << 4 * i;
    }
    return bits;
}

const Kernel neon_kernel = {.name = "neon", .lane_bytes = 2, KERNEL_FUNCTIONS};
#endif
