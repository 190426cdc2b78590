/* Which rows lie on the border between classes, judged by their neighbours' classes. */
#ifndef SMOTE_BORDER_H
#define SMOTE_BORDER_H

#include "features/frame.h"

/* For each point of a class, in the frame's order, its `count` nearest points. */
typedef struct NeighborLists {
    uint32_t *points;
    size_t count;
} NeighborLists;

typedef struct BorderSearch {
    const Frame *frame;
    const Metric *metric;
    const bool *wanted; /* for each class */
    size_t m;
    /* At most one of these is given. Each has an entry for every class. */
    const NeighborLists *own_class; /* the m nearest within the class, which speed the search */
    const NeighborLists *found;     /* to be filled with up to m nearest in the whole frame */
} BorderSearch;

/*
 * For each point of the wanted classes: how many of its m nearest, in the whole frame, are of
 * another class. The result has a place for every point.
 */
uint16_t *count_other_class_neighbors(const BorderSearch *search);

typedef enum Border {
    BORDER_SAFE,
    BORDER_DANGER,
    BORDER_NOISE
} Border;

/* Han, Wang and Mao (2005). In a frame of m points or fewer, all the others are the neighbours. */
Border border_of(const Frame *frame, size_t other_class_neighbors, size_t m);

#endif
