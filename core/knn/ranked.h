/* Neighbours as sort keys, and putting as many of them in order as is needed. */
#ifndef SMOTE_KNN_RANKED_H
#define SMOTE_KNN_RANKED_H

#include <string.h>

#include "support/job.h"

/* A neighbour: a key for its distance, then its position. The better is the lower. */
typedef unsigned __int128 Ranked;

/* Distances are never negative, so their bits order as they do. */
static inline Ranked ranked(double distance, uint32_t position, bool farthest)
{
    uint64_t bits;
    memcpy(&bits, &distance, sizeof bits);
    return (Ranked)(bits ^ -(uint64_t)farthest) << 64 | position;
}

static inline double ranked_distance(Ranked entry, bool farthest)
{
    uint64_t bits = (uint64_t)(entry >> 64) ^ -(uint64_t)farthest;
    double distance;
    memcpy(&distance, &bits, sizeof distance);
    return distance;
}

static inline uint32_t ranked_position(Ranked entry)
{
    return (uint32_t)entry;
}

/* Puts the entries of the ranks from `first` to `end` in their places, and the better before them.
 * `spare` has room for `count`.
 */
void ranked_order(Ranked *entries, size_t count, size_t first, size_t end, Ranked *spare);

#endif
