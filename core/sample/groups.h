/* Which rows share the value of a column, such as a customer or a tenant. */
#ifndef SMOTE_GROUPS_H
#define SMOTE_GROUPS_H

#include "sample/sample.h"

/* A hash for each row, equal within a group and the same on both hosts; 0 for a missing value. */
uint64_t *group_hashes(const Sample *sample, size_t column);

#endif
