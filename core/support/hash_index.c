#include "support/hash_index.h"

#include "support/memory.h"

enum {
    FIRST_CAPACITY = 16
};

static uint32_t *slot_for(const HashIndex *index, uint64_t hash)
{
    size_t mask = index->capacity - 1, place = hash & mask;
    while (index->slots[place] && index->hashes[index->slots[place] - 1] != hash)
        place = (place + 1) & mask;
    return &index->slots[place];
}

static void grow(SmoteJob *job, HashIndex *index)
{
    index->capacity = index->capacity ? index->capacity * 2 : FIRST_CAPACITY;
    SMOTE_RESERVE(job, index->hashes, index->capacity / 4 * 3);
    SMOTE_RESERVE(job, index->slots, index->capacity);
    for (size_t i = 0; i < index->capacity / 2; i++)
        index->slots[i] = 0;
    for (size_t i = 0; i < index->count; i++) {
        smote_check_step(job, i);
        *slot_for(index, index->hashes[i]) = (uint32_t)i + 1;
    }
}

uint32_t hash_index_add(SmoteJob *job, HashIndex *index, uint64_t hash)
{
    if (index->count == index->capacity / 4 * 3)
        grow(job, index);
    uint32_t *slot = slot_for(index, hash);
    if (!*slot) {
        index->hashes[index->count++] = hash;
        *slot = (uint32_t)index->count;
    }
    return *slot - 1;
}

uint32_t hash_index_find(const HashIndex *index, uint64_t hash)
{
    return index->count ? *slot_for(index, hash) - 1 : HASH_ABSENT;
}

void hash_index_clear(SmoteJob *job, HashIndex *index)
{
    smote_free(job, index->hashes);
    smote_free(job, index->slots);
    *index = (HashIndex){0};
}
