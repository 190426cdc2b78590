/* Which rows share the value of a column, such as a customer or a tenant. */
#ifndef SMOTE_GROUPS_H
#define SMOTE_GROUPS_H

#include "sample/sample.h"
#include "support/hash_index.h"

/* The table_hash() of one value, or 0 if it is missing. */
uint64_t group_hash(const Table *table, size_t column, SmoteValue value);

/* A hash for each row, equal within a group and the same on both hosts; 0 for a missing value. */
uint64_t *group_hashes(const Sample *sample, size_t column);

/*
 * Turns such hashes into a number below `count` for each row. A row with the hash 0 gets one of its
 * own. The numbers follow the order of the rows, so only their equality may decide a result.
 */
uint32_t *group_numbers(SmoteJob *job, const uint64_t *hashes, size_t count);

/* Checks, a row at a time, that each fine group lies within one coarse group. Start it zeroed. */
typedef struct Nesting {
    HashIndex fine;
    uint64_t *coarse; /* by the number of a fine group */
} Nesting;

/* Takes a row's two hashes, and returns false if an earlier row contradicts them. */
bool nesting_holds(SmoteJob *job, Nesting *nesting, uint64_t fine, uint64_t coarse);

#endif
