/* The real rows that a synthetic table stands in for, and the distance to the nearest of them. */
#ifndef SMOTE_POPULATION_H
#define SMOTE_POPULATION_H

#include "features/space.h"
#include "synthesis/crowd.h"

/* A row this near to a real one is as good as a copy. */
#define COPY_DISTANCE 0.001

typedef struct Population {
    Frame *frame;
    Points everyone;
    Space space;
    Tally rows;
    uint64_t fingerprint; /* of all the rows, in any order */
} Population;

Population *population_load(const Sample *sample, int scale);

/* Equal for points of one class with equal features. */
uint64_t point_hash(const Frame *frame, size_t point);

/* How many real rows equal a point in class and features. Ask before population_place(). */
uint32_t population_copies(const Population *population, const Frame *frame, size_t point);

/* All of the table's rows as one class, so that a frame takes in those without a label too. */
Sample *sample_ignoring_labels(const Table *table);

/* Readies a frame in the population's codes for its distance, and returns all its points. */
Points population_place(const Population *population, Frame *frame);

/* For each query: the nearest of one or more references, and its distance, not squared. */
Neighbor *population_nearest(const Population *population, const Points *references,
                             const Points *queries);

#endif
