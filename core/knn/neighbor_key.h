/* Neighbours as sort keys, and a partial sort of them. */
#ifndef SMOTE_KNN_NEIGHBOR_KEY_H
#define SMOTE_KNN_NEIGHBOR_KEY_H

#include <string.h>

#include "support/job.h"

/* The distance, then the position. The better neighbour has the lower key. */
typedef unsigned __int128 NeighborKey;

/* Distances are never negative, so their bits order as they do. */
static inline NeighborKey neighbor_key(double distance, uint32_t position, bool farthest)
{
    uint64_t bits;
    memcpy(&bits, &distance, sizeof bits);
    return (NeighborKey)(bits ^ -(uint64_t)farthest) << 64 | position;
}

static inline double key_distance(NeighborKey entry, bool farthest)
{
    uint64_t bits = (uint64_t)(entry >> 64) ^ -(uint64_t)farthest;
    double distance;
    memcpy(&distance, &bits, sizeof distance);
    return distance;
}

static inline uint32_t key_position(NeighborKey entry)
{
    return (uint32_t)entry;
}

/*
 * Sorts the ranks from `first` to `end` into place, with all lower keys before them. `spare` has
 * room for `count`.
 */
void partial_sort(NeighborKey *entries, size_t count, size_t first, size_t end, NeighborKey *spare);

#endif
