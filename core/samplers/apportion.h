/* Sharing out an exact number of rows in proportion to weights. */
#ifndef SMOTE_APPORTION_H
#define SMOTE_APPORTION_H

#include "support/job.h"

/*
 * Returns `count` quotas that add up to `rows`, by largest remainder. Equal remainders are settled
 * by lot. Some weight is above 0; NULL makes them all equal.
 */
uint32_t *apportion(SmoteJob *job, size_t rows, const uint32_t *weights, size_t count,
                    uint64_t stream);

#endif
