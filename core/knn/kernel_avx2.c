#include "knn/kernel.h"

#ifdef __x86_64__
#include <immintrin.h>

#define TARGET __attribute__((target("avx2,fma")))
#define VECTOR_BYTES 32
#define SCREENED_AT_ONCE 3
#include "knn/kernel_loops.h"

enum {
    VECTORS = BLOCK / 8,
    SHORT_VECTORS = BLOCK / 16,
};

/* This also asks whether the operating system saves the registers. */
static bool runnable(void)
{
    return PLATFORM_CPU_HAS("avx2") && PLATFORM_CPU_HAS("fma");
}

INLINE unsigned screen_queries(const ByteBlock *bytes, const ByteQuery queries[SCREENED_AT_ONCE])
{
    const __m256i *block = (const __m256i *)bytes->lanes;
    __m256i sums[SCREENED_AT_ONCE][SHORT_VECTORS];
    UNROLLED
    for (int i = 0; i < SHORT_VECTORS; i++)
        sums[0][i] = sums[1][i] = sums[2][i] = ((const __m256i *)bytes->norms)[i];
    for (size_t pair = 0; pair < bytes->steps; pair++, block += SHORT_VECTORS) {
        UNROLLED
        for (int query = 0; query < SCREENED_AT_ONCE; query++) {
            __m256i both = _mm256_set1_epi32((int)queries[query].lanes[pair]);
            UNROLLED
            for (int i = 0; i < SHORT_VECTORS; i++)
                sums[query][i] =
                    _mm256_add_epi16(sums[query][i], _mm256_maddubs_epi16(both, block[i]));
        }
    }

    unsigned bits = 0;
    UNROLLED
    for (int query = 0; query < SCREENED_AT_ONCE; query++) {
        __m256i least = _mm256_min_epi16(_mm256_min_epi16(sums[query][0], sums[query][1]),
                                         _mm256_min_epi16(sums[query][2], sums[query][3]));
        __m256i over = _mm256_cmpgt_epi16(least, _mm256_set1_epi32((int)queries[query].limit));
        bits |= (unsigned)(_mm256_movemask_epi8(over) != -1) << query;
    }
    return bits;
}

INLINE FloatVector multiply_add(FloatVector a, float b, FloatVector c)
{
    return _mm256_fmadd_ps(a, _mm256_set1_ps(b), c);
}

INLINE bool any_within(const ByteVector counts[BYTE_VECTORS], uint8_t limit)
{
    return _mm256_movemask_epi8((__m256i)((counts[0] <= limit) | (counts[1] <= limit))) != 0;
}

INLINE bool score(const BlockStage *stage, const QueryGroup *group, int query)
{
    const __m256i *block = (const __m256i *)stage->norms;
    __m256i *scores = (__m256i *)(*stage->scores)[query], sums[VECTORS];
    UNROLLED
    for (int i = 0; i < VECTORS; i++)
        sums[i] = _mm256_srav_epi32(block[i], _mm256_set1_epi32(group->shifts[query]));
    if (stage->start) {
        UNROLLED
        for (int i = 0; i < VECTORS; i++)
            sums[i] = _mm256_add_epi32(sums[i], scores[i]);
    }

    const QuantisedPair *pair = query_pairs(group, query, stage);
    for (size_t left = stage->end - stage->start; left; left -= 2) {
        __m256i both = _mm256_set1_epi32(*pair++);
        block += VECTORS;
        UNROLLED
        for (int i = 0; i < VECTORS; i++)
            sums[i] = _mm256_add_epi32(sums[i], _mm256_madd_epi16(both, block[i]));
    }

    __m256i least = sums[0];
    UNROLLED
    for (int i = 1; i < VECTORS; i++)
        least = _mm256_min_epi32(least, sums[i]);
    __m256i over = _mm256_cmpgt_epi32(least, _mm256_set1_epi32(stage->limits[query]));
    if (_mm256_movemask_epi8(over) == -1)
        return false;
    UNROLLED
    for (int i = 0; i < VECTORS; i++)
        scores[i] = sums[i];
    return true;
}

TARGET static uint64_t within(const int32_t scores[BLOCK], int32_t limit)
{
    uint64_t over = 0;
    UNROLLED
    for (int i = 0; i < VECTORS; i++) {
        __m256i lanes = _mm256_cmpgt_epi32(((const __m256i *)scores)[i], _mm256_set1_epi32(limit));
        over |= (uint64_t)_mm256_movemask_ps(_mm256_castsi256_ps(lanes)) << 8 * i;
    }
    return ~over;
}

const Kernel avx2_kernel = {
    .name = "avx2", .lane_bytes = 2, .unsigned_queries = true, KERNEL_FUNCTIONS};
#endif
