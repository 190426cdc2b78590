/* A forest's view of its rows: one byte for each value, numbers first. */
#ifndef SMOTE_BINS_H
#define SMOTE_BINS_H

#include "models/levels.h"

enum {
    BIN_COUNT = 256,
    /* Holds the levels that are too rare for a bin of their own, and those that training lacks. */
    OTHER_LEVELS = BIN_COUNT - 1
};

typedef struct Binning {
    double (*cuts)[BIN_COUNT]; /* by number: the upper edge of each bin */
    Levels *levels;            /* by category: a level is its own bin */
} Binning;

Binning binning_learn(SmoteJob *job, const Examples *train);

/* A row-major matrix, by position. */
uint8_t *binning_apply(SmoteJob *job, const Binning *binning, const Inputs *inputs);

#endif
