/*
 * Counts different values in a few kilobytes: exactly while they are few, and then from those whose
 * hashes start with enough zero bits (Flajolet's adaptive sampling), to within about 5%. The count
 * does not depend on the order in which the values come. Start it zeroed.
 */
#ifndef SMOTE_DISTINCT_H
#define SMOTE_DISTINCT_H

#include "support/hash_index.h"

typedef struct DistinctCounter {
    HashIndex sample;
    uint64_t zero_bits; /* a mask of those that a sampled hash must have clear */
} DistinctCounter;

void distinct_sample(SmoteJob *job, DistinctCounter *counter, uint64_t hash);

static inline void distinct_add(SmoteJob *job, DistinctCounter *counter, uint64_t hash)
{
    if (!(hash & counter->zero_bits))
        distinct_sample(job, counter, hash);
}

static inline size_t distinct_count(const DistinctCounter *counter)
{
    return counter->sample.count << __builtin_popcountll(counter->zero_bits);
}

#endif
