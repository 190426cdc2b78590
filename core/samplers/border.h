/* How deep among other classes a row lies. */
#ifndef SMOTE_BORDER_H
#define SMOTE_BORDER_H

#include "table/frame.h"

/* For each point of a class, in order, its `count` nearest in the class. */
typedef struct Kin {
    const uint32_t *nearest;
    size_t count;
} Kin;

/*
 * For each point of the classes marked in `wanted`: how many of its m nearest, in the whole frame,
 * are of another class. The result has a place for every point. It is quicker given, for each of
 * those classes, its `kin`: m, or all that there are.
 */
uint16_t *count_other_class_neighbors(const Frame *frame, const Metric *metric, const bool *wanted,
                                      size_t m, const Kin *kin);

typedef enum Border {
    BORDER_SAFE,
    BORDER_DANGER,
    BORDER_NOISE
} Border;

/* Han, Wang and Mao (2005). In a frame of m points or fewer, all the others are the neighbours. */
Border border_of(const Frame *frame, size_t other_class_neighbors, size_t m);

#endif
