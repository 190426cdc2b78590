/*
 * Hashes, and random numbers made from them. Draw number i of a stream depends on nothing but the
 * stream and i, so results do not depend on which thread draws, or when.
 */
#ifndef SMOTE_RANDOM_H
#define SMOTE_RANDOM_H

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "support/job.h"

static inline uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size)
{
    return XXH3_64bits_withSeed(bytes, size, seed);
}

/* A draw is also a stream, which is how one seed gives each class or purpose its own. */
static inline uint64_t random_draw(uint64_t stream, uint64_t index)
{
    uint64_t pair[2] = {stream, index};
    return XXH3_64bits(pair, sizeof pair);
}

/* Uniform in [0, 1). */
static inline double random_unit(uint64_t draw)
{
    return (double)(int64_t)(draw >> 11) * 0x1p-53;
}

/* Uniform in [0, bound). */
static inline uint64_t random_below(uint64_t draw, uint64_t bound)
{
    return (uint64_t)(((unsigned __int128)draw * bound) >> 64);
}

/* Moves a uniform sample of `chosen` items, in random order, to the front. */
static inline void random_shuffle(SmoteJob *job, uint64_t stream, uint32_t *items, size_t count,
                                  size_t chosen)
{
    for (size_t i = 0; i < chosen; i++) {
        smote_check_step(job, i);
        size_t other = i + random_below(random_draw(stream, i), count - i);
        uint32_t item = items[other];
        items[other] = items[i];
        items[i] = item;
    }
}

#endif
