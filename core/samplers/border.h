/* How deep among other classes a row lies. */
#ifndef SMOTE_BORDER_H
#define SMOTE_BORDER_H

#include "features/frame.h"

/* For each point of a class, in order, its `count` nearest. */
typedef struct Nearest {
    uint32_t *points;
    size_t count;
} Nearest;

typedef struct Census {
    const Frame *frame;
    const Metric *metric;
    const bool *wanted; /* for each class */
    size_t m;
    /* These are optional, and have an entry for each class. */
    const Nearest *kin;   /* in the class, m or all that there are; they make it quicker */
    const Nearest *found; /* or instead, to be filled in: up to m, in the whole frame */
} Census;

/*
 * For each point of the wanted classes: how many of its m nearest, in the whole frame, are of
 * another class. The result has a place for every point.
 */
uint16_t *count_other_class_neighbors(const Census *census);

typedef enum Border {
    BORDER_SAFE,
    BORDER_DANGER,
    BORDER_NOISE
} Border;

/* Han, Wang and Mao (2005). In a frame of m points or fewer, all the others are the neighbours. */
Border border_of(const Frame *frame, size_t other_class_neighbors, size_t m);

#endif
