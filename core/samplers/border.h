/* How deep among other classes a row lies. */
#ifndef SMOTE_BORDER_H
#define SMOTE_BORDER_H

#include "table/frame.h"

/*
 * For each point of the classes marked in `wanted`: how many of its m nearest, in the whole frame,
 * are of another class. The result has a place for every point. It is quicker given
 * `own_distances`: for those points in order, the squared distance to the nearest of their own
 * class.
 */
uint16_t *count_other_class_neighbors(const Frame *frame, const Metric *metric, const bool *wanted,
                                      size_t m, const double *own_distances);

typedef enum Border {
    BORDER_SAFE,
    BORDER_DANGER,
    BORDER_NOISE
} Border;

/* Han, Wang and Mao (2005). In a frame of m points or fewer, all the others are the neighbours. */
Border border_of(const Frame *frame, size_t other_class_neighbors, size_t m);

#endif
