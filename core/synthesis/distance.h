/* The distance among a population's rows, in which a missing number counts as the mean. */
#ifndef SMOTE_DISTANCE_H
#define SMOTE_DISTANCE_H

#include "features/space.h"
#include "synthesis/population.h"

typedef struct Distance {
    SmoteJob *job;
    Space space;
    Points real; /* all of the population, whose own frame keeps its gaps */
} Distance;

/* `scale` is the option. */
Distance *distance_learn(const Population *population, int scale);

/* Fills in the gaps of a frame in the population's codes, and returns all its points. */
Points distance_place(const Distance *distance, Frame *frame);

/* For each query: the nearest of one or more references, and its distance, not squared. */
Neighbor *distance_nearest(const Distance *distance, const Points *references,
                           const Points *queries);

#endif
