/*
 * The linear part of a link, fitted in stages, each to what the last has left: an effect for each
 * level of the wide choices, a ridge regression over all classes, and one within each class.
 */
#ifndef SMOTE_REGRESSION_H
#define SMOTE_REGRESSION_H

#include "synthesis/inputs.h"

enum {
    MOST_WIDE_CHOICES = 8,
    REGRESSION_BLOCK = 32
};

typedef struct LevelEffects {
    size_t variable;
    const double *by_level; /* a row of targets for each level, and for `level_count` */
} LevelEffects;

/* It has no intercepts, since predictions are only ever compared within a class. */
typedef struct Regression {
    Input inputs[MOST_INPUTS];
    size_t width, targets;
    LevelEffects effects[MOST_WIDE_CHOICES];
    size_t effect_count;
    const double **weights; /* for each class, targets × width */
} Regression;

typedef struct RegressionTraining {
    const Variables *variables;
    const Subject *subject;
    const size_t *class_starts; /* among the subject's rows */
    /* Holds the targets, and is left with what each would have been missed by without its row. */
    double *residuals;
} RegressionTraining;

/* The inputs and both counts are already set. */
void regression_fit(Regression *regression, const RegressionTraining *training);

/* Up to REGRESSION_BLOCK rows of one class. */
typedef struct RegressionRows {
    Cell *const *cells;
    const uint32_t *rows;
    size_t count;
    ClassId class_id;
} RegressionRows;

/* A value for each of the rows, so that loops over them vectorise without reordering any sum. */
typedef double RegressionColumn[REGRESSION_BLOCK];

/* Fills a column for each input, then one for each target whose bit is set in `targets`. */
void regression_predict(const Regression *regression, const RegressionRows *rows, uint64_t targets,
                        RegressionColumn *columns);

#endif
