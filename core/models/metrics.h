/* Measures of a classifier's scores, each as scikit-learn defines it. */
#ifndef SMOTE_METRICS_H
#define SMOTE_METRICS_H

#include "support/job.h"

typedef struct Predictions {
    const double *scores;  /* a row of `class_count` for each test row; the first highest wins */
    const uint32_t *truth; /* each test row's class */
    size_t count, class_count;
} Predictions;

typedef enum Measure {
    MEASURE_ACCURACY,
    MEASURE_BALANCED_ACCURACY,
    MEASURE_PRECISION,
    MEASURE_RECALL,
    MEASURE_F1,
    MEASURE_ROC_AUC,
    MEASURE_COUNT
} Measure;

/* In place of a positive class: the unweighted mean over the classes, each against the rest. */
#define EVERY_CLASS UINT32_MAX

/* A ratio of nothing to nothing is 0. The area is NaN unless the rows are of several classes. */
void metrics_measure(SmoteJob *job, const Predictions *predictions, uint32_t positive,
                     double measures[MEASURE_COUNT]);

/* The rates when rows that score `threshold` or more are called positive. */
typedef struct RocPoint {
    double threshold, false_rate, true_rate;
} RocPoint;

typedef struct Roc {
    RocPoint *points; /* from (0, 0), at an infinite threshold, to (1, 1) */
    size_t count;
    double area;
} Roc;

/* One point for each distinct score. There must be rows both in and out of the class. */
Roc metrics_roc(SmoteJob *job, const Predictions *predictions, uint32_t positive);

#endif
