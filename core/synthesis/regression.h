/*
 * The linear part of a link, fitted in stages, each to what the last has left: an effect for each
 * level of the wide choices, a ridge regression over all classes, and one within each class.
 */
#ifndef SMOTE_REGRESSION_H
#define SMOTE_REGRESSION_H

#include "synthesis/inputs.h"

enum {
    MOST_WIDE_CHOICES = 8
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

static inline void regression_read(const Regression *regression, Cell *const *cells, size_t row,
                                   double inputs[MOST_INPUTS])
{
    for (size_t i = 0; i < regression->width; i++)
        inputs[i] = input_value(regression->inputs[i], cells, row);
}

/* A row, with its `inputs` from regression_read(). */
typedef struct RegressionQuery {
    Cell *const *cells;
    size_t row;
    ClassId class_id;
    double inputs[MOST_INPUTS];
} RegressionQuery;

static inline double regression_predict(const Regression *regression, const RegressionQuery *query,
                                        size_t target)
{
    const double *weights = regression->weights[query->class_id] + target * regression->width;
    double sum = 0;
    for (size_t i = 0; i < regression->width; i++)
        sum += weights[i] * query->inputs[i];
    for (size_t i = 0; i < regression->effect_count; i++) {
        const LevelEffects *effects = &regression->effects[i];
        size_t level = query->cells[effects->variable][query->row].level;
        sum += effects->by_level[level * regression->targets + target];
    }
    return sum;
}

#endif
