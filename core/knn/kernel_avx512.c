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
#define CPU_HAS(feature) __builtin_cpu_supports(feature)
#endif
#define SCREENED_AT_ONCE 2
#include "knn/kernel_loops.h"

enum {
    VECTORS = BLOCK / 16
};

static bool runnable(void)
{
    return CPU_HAS("avx512bw") && CPU_HAS("avx512vl") && CPU_HAS("avx512vnni");
}

INLINE unsigned screen_queries(const ByteBlock *bytes, const ByteQuery probes[SCREENED_AT_ONCE])
{
    const __m512i *norms = (const __m512i *)bytes->norms, *block = (const __m512i *)bytes->pairs;
    __m512i lows[2] = {norms[0], norms[0]}, highs[2] = {norms[1], norms[1]};
    for (size_t pair = 0; pair < bytes->pair_count; pair++, block += 2) {
        UNROLLED
        for (int i = 0; i < 2; i++) {
            __m512i both = _mm512_set1_epi32((int)probes[i].pairs[pair]);
            lows[i] = _mm512_add_epi16(lows[i], _mm512_maddubs_epi16(both, block[0]));
            highs[i] = _mm512_add_epi16(highs[i], _mm512_maddubs_epi16(both, block[1]));
        }
    }

    unsigned bits = 0;
    UNROLLED
    for (int i = 0; i < 2; i++) {
        __m512i limit = _mm512_set1_epi32((int)probes[i].limit);
        bits |= (unsigned)!!_mm512_cmple_epi16_mask(_mm512_min_epi16(lows[i], highs[i]), limit)
                << i;
    }
    return bits;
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

const Kernel avx512_kernel = {.name = "avx512", .unsigned_queries = true, KERNEL_FUNCTIONS};
#endif
