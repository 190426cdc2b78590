#include "profile/distinct.h"

enum {
    SAMPLE_LIMIT = 768 /* what fills a HashIndex of 1,024 slots */
};

void distinct_sample(SmoteJob *job, DistinctCounter *counter, uint64_t hash)
{
    hash_index_add(job, &counter->sample, hash);
    while (counter->sample.count == SAMPLE_LIMIT) {
        counter->zero_bits = counter->zero_bits >> 1 | UINT64_C(1) << 63;
        HashIndex kept = {0};
        for (size_t i = 0; i < SAMPLE_LIMIT; i++)
            if (!(counter->sample.hashes[i] & counter->zero_bits))
                hash_index_add(job, &kept, counter->sample.hashes[i]);
        hash_index_clear(job, &counter->sample);
        counter->sample = kept;
    }
}
