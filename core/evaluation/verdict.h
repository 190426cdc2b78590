/* Whether one method's lead over another, fold by fold, is more than chance. */
#ifndef SMOTE_VERDICT_H
#define SMOTE_VERDICT_H

#include "support/job.h"

typedef struct FoldSummary {
    double mean, deviation; /* the sample's deviation; NaN for a single fold */
} FoldSummary;

FoldSummary summarise_folds(const double *values, size_t folds);

/*
 * "better", "worse" or "no clear difference". `leads` are the differences in a measure from 0 to 1.
 * `test_ratio` is the test rows of a fold over its training rows.
 */
const char *verdict_on(const double *leads, size_t folds, double test_ratio);

#endif
