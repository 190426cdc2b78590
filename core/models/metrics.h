/* Measures of a classifier's scores, each as scikit-learn defines it. */
#ifndef SMOTE_METRICS_H
#define SMOTE_METRICS_H

#include "support/job.h"

typedef struct Predictions {
    const double *scores;  /* a row of `class_count` for each test row */
    const uint32_t *truth; /* each test row's class */
    size_t count, class_count;
} Predictions;

/* The class whose score times its factor is highest; the first on a tie. NULL factors are 1. */
uint32_t predicted_class(const Predictions *predictions, size_t row, const double *factors);

typedef enum Measure {
    MEASURE_ACCURACY,
    MEASURE_BALANCED_ACCURACY,
    MEASURE_PRECISION,
    MEASURE_RECALL,
    MEASURE_F1,
    MEASURE_ROC_AUC,
    MEASURE_AVERAGE_PRECISION,
    MEASURE_BRIER,
    MEASURE_MCC,
    MEASURE_COUNT
} Measure;

/* In place of a positive class: the unweighted mean over the classes, each against the rest. */
#define EVERY_CLASS UINT32_MAX

/*
 * A ratio of nothing to nothing is 0. The areas under curves are NaN unless the rows are of several
 * classes. `factors` are as in predicted_class().
 */
void metrics_measure(SmoteJob *job, const Predictions *predictions, const double *factors,
                     uint32_t positive, double measures[MEASURE_COUNT]);
double metrics_balanced_accuracy(SmoteJob *job, const Predictions *predictions,
                                 const double *factors);

/* The rates when rows that score `threshold` or more are called positive. */
typedef struct RocPoint {
    double threshold, false_rate, true_rate, precision;
} RocPoint;

typedef struct Roc {
    RocPoint *points; /* from (0, 0), at an infinite threshold, to (1, 1) */
    size_t count;
    double area, average_precision;
} Roc;

/* One point for each distinct score. There must be rows both in and out of the class. */
Roc metrics_roc(SmoteJob *job, const Predictions *predictions, uint32_t positive);

#endif
