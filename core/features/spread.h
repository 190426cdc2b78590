/* The mean, deviation and range of each number, summed in the order of the points. */
#ifndef SMOTE_SPREAD_H
#define SMOTE_SPREAD_H

#include "knn/knn.h"

enum {
    LARGEST_GAIN_EXPONENT = 1000 /* of a power of two that brings numbers into range */
};

/* Of the values that are present; all 0 if there are none. */
typedef struct Spread {
    double mean, deviation, least, most;
    size_t present;
} Spread;

/* Fills one spread for each of `width` numbers. Returns whether any is of extreme magnitude. */
bool spreads_measure(SmoteJob *job, const Points *points, size_t width, Spread *spreads);

#endif
