/* Sorting that notices a cancel, as qsort() over millions of rows would not. */
#ifndef SMOTE_SORT_H
#define SMOTE_SORT_H

#include <string.h>

#include "support/job.h"

/* Orders `items` by their `keys`, moving both. Equal keys keep their order. */
void sort_by_key(SmoteJob *job, uint64_t *keys, uint32_t *items, size_t count);

/* How many of the sorted `keys`, from `start` on, equal that one. */
static inline size_t sorted_run_length(const uint64_t *keys, size_t start, size_t count)
{
    size_t end = start + 1;
    while (end < count && keys[end] == keys[start])
        end++;
    return end - start;
}

/* A key that orders as `real` does. */
static inline uint64_t sort_key_of(double real)
{
    uint64_t bits;
    real += 0.0; /* -0 becomes 0 */
    memcpy(&bits, &real, sizeof bits);
    return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
}

#endif
