/* Counting how many real rows share something. What a crowd shares points at no one. */
#ifndef SMOTE_CROWD_H
#define SMOTE_CROWD_H

#include "support/hash_index.h"

enum {
    CROWD = 5
};

/* How often each hash was added. Start it zeroed. */
typedef struct Tally {
    HashIndex index;
    uint32_t *counts;
} Tally;

/* Returns the hash's place in `counts`. */
uint32_t tally_add(SmoteJob *job, Tally *tally, uint64_t hash);
uint32_t tally_count(const Tally *tally, uint64_t hash);

/* For each of `count` hashes, how many of them equal it. */
uint32_t *count_sharers(SmoteJob *job, const uint64_t *hashes, size_t count);

#endif
