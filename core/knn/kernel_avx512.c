/* AVX-512 with VNNI. With SMOTE_EMULATE_AVX512, SIMDe lets tests run it on any CPU. */
#include "knn/kernel.h"

#ifdef HAVE_AVX512_KERNEL
#ifdef SMOTE_EMULATE_AVX512
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#define TARGET
#define CPU_HAS(feature) true
#else
#include <immintrin.h>
#define TARGET __attribute__((target("avx512f,avx512bw,avx512vl,avx512vnni")))
#define CPU_HAS(feature) PLATFORM_CPU_HAS(feature)
#endif
#define VECTOR_BYTES 64
#define SCREENED_AT_ONCE 4
#include "knn/kernel_loops.h"

enum {
    VECTORS = BLOCK / 16
};

static bool runnable(void)
{
    return CPU_HAS("avx512bw") && CPU_HAS("avx512vl") && CPU_HAS("avx512vnni");
}

INLINE unsigned screen_queries(const ByteBlock *bytes, const ByteQuery queries[SCREENED_AT_ONCE])
{
    const __m512i *block = bytes->lanes;
    Int16 sums[SCREENED_AT_ONCE][VECTORS];
    UNROLLED
    for (int i = 0; i < VECTORS; i++)
        sums[0][i] = sums[1][i] = sums[2][i] = sums[3][i] = ((const Int16 *)bytes->norms)[i];
    size_t step = 0;
    do {
        UNROLLED
        for (int query = 0; query < SCREENED_AT_ONCE; query++) {
            __m512i own = _mm512_set1_epi32((int)queries[query].lanes[step]);
            UNROLLED
            for (int i = 0; i < VECTORS; i++)
                sums[query][i] = (Int16)_mm512_dpbusd_epi32((__m512i)sums[query][i], own, block[i]);
        }
        block += VECTORS;
    } while (++step < bytes->steps);

    unsigned bits = 0;
    UNROLLED
    for (int query = 0; query < SCREENED_AT_ONCE; query++) {
        __m512i least =
            _mm512_min_epi32(_mm512_min_epi32((__m512i)sums[query][0], (__m512i)sums[query][1]),
                             _mm512_min_epi32((__m512i)sums[query][2], (__m512i)sums[query][3]));
        __m512i limit = _mm512_set1_epi32((int)queries[query].limit);
        bits |= (unsigned)(_mm512_cmple_epi32_mask(least, limit) != 0) << query;
    }
    return bits;
}

INLINE FloatVector multiply_add(FloatVector a, float b, FloatVector c)
{
    return _mm512_fmadd_ps(a, _mm512_set1_ps(b), c);
}

INLINE bool any_within(const ByteVector counts[BYTE_VECTORS], uint8_t limit)
{
    return _mm512_cmple_epu8_mask((__m512i)counts[0], _mm512_set1_epi8((char)limit)) != 0;
}

INLINE bool score(const BlockStage *stage, const QueryGroup *group, int query)
{
    const __m512i *block = (const __m512i *)stage->norms;
    __m512i *scores = (__m512i *)(*stage->scores)[query];
    /* Even and odd pairs have sums of their own, to hide the multiplication's latency. */
    __m512i sums[VECTORS], odd_sums[VECTORS];
    UNROLLED
    for (int i = 0; i < VECTORS; i++) {
        sums[i] = (__m512i)((Int16)block[i] >> group->shifts[query]);
        odd_sums[i] = stage->start ? scores[i] : _mm512_setzero_si512();
    }

    const QuantisedPair *pair = query_pairs(group, query, stage);
    block += VECTORS;
    for (size_t left = stage->end - stage->start; left; left -= 4) {
        __m512i even = _mm512_set1_epi32(*pair++), odd = _mm512_set1_epi32(*pair++);
        UNROLLED
        for (int i = 0; i < VECTORS; i++) {
            sums[i] = _mm512_dpwssd_epi32(sums[i], even, block[i]);
            odd_sums[i] = _mm512_dpwssd_epi32(odd_sums[i], odd, block[VECTORS + i]);
        }
        block += (size_t)2 * VECTORS;
    }

    __m512i least = _mm512_set1_epi32(INT32_MAX);
    UNROLLED
    for (int i = 0; i < VECTORS; i++) {
        sums[i] = _mm512_add_epi32(sums[i], odd_sums[i]);
        least = _mm512_min_epi32(least, sums[i]);
    }
    if (!_mm512_cmple_epi32_mask(least, _mm512_set1_epi32(stage->limits[query])))
        return false;
    UNROLLED
    for (int i = 0; i < VECTORS; i++)
        scores[i] = sums[i];
    return true;
}

TARGET static uint64_t within(const int32_t scores[BLOCK], int32_t limit)
{
    uint64_t bits = 0;
    UNROLLED
    for (int i = 0; i < VECTORS; i++) {
        __m512i lanes = ((const __m512i *)scores)[i];
        bits |= (uint64_t)_mm512_cmple_epi32_mask(lanes, _mm512_set1_epi32(limit)) << 16 * i;
    }
    return bits;
}

const Kernel avx512_kernel = {
    .name = "avx512", .lane_bytes = 4, .unsigned_queries = true, KERNEL_FUNCTIONS};
#endif
