/* Which rows share the value of a column, such as a customer or a tenant. */
#ifndef SMOTE_GROUPS_H
#define SMOTE_GROUPS_H

#include "sample/sample.h"

/* A hash for each row, equal within a group and the same on both hosts; 0 for a missing value. */
uint64_t *group_hashes(const Sample *sample, size_t column);

/*
 * Turns such hashes into a number below `count` for each row. A row with the hash 0 gets one of its
 * own. The numbers follow the order of the rows, so only their equality may decide a result.
 */
uint32_t *group_numbers(SmoteJob *job, const uint64_t *hashes, size_t count);

#endif
