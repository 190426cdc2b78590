/* Numbers the different 64-bit hashes that it is shown, from 0. Start it zeroed. */
#ifndef SMOTE_HASH_INDEX_H
#define SMOTE_HASH_INDEX_H

#include "support/job.h"

#define HASH_ABSENT UINT32_MAX

typedef struct HashIndex {
    uint64_t *hashes; /* by number */
    uint32_t *slots;  /* a number plus 1, or 0 */
    size_t count, capacity;
} HashIndex;

/* Returns the hash's number, which is the previous `count` if it is new. */
uint32_t hash_index_add(SmoteJob *job, HashIndex *index, uint64_t hash);
uint32_t hash_index_find(const HashIndex *index, uint64_t hash);
void hash_index_clear(SmoteJob *job, HashIndex *index);

#endif
