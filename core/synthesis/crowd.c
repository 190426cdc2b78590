#include "synthesis/crowd.h"

#include "support/memory.h"

uint32_t tally_add(SmoteJob *job, Tally *tally, uint64_t hash)
{
    size_t capacity = tally->index.capacity;
    uint32_t place = hash_index_add(job, &tally->index, hash);
    if (tally->index.capacity != capacity)
        SMOTE_RESERVE(job, tally->counts, tally->index.capacity);
    tally->counts[place]++;
    return place;
}

uint32_t tally_count(const Tally *tally, uint64_t hash)
{
    uint32_t place = hash_index_find(&tally->index, hash);
    return place == HASH_ABSENT ? 0 : tally->counts[place];
}

uint32_t *count_sharers(SmoteJob *job, const uint64_t *hashes, size_t count)
{
    uint32_t *sharers = SMOTE_NEW(job, uint32_t, count);
    SmoteMark mark = smote_mark(job);
    Tally tally = {0};
    for (size_t i = 0; i < count; i++) {
        smote_check_step(job, i);
        sharers[i] = tally_add(job, &tally, hashes[i]);
    }
    for (size_t i = 0; i < count; i++) {
        smote_check_step(job, i);
        sharers[i] = tally.counts[sharers[i]];
    }
    smote_release(job, mark);
    return sharers;
}
