/* Moves the point at which a model calls a row rare, in place of resampling. */
#ifndef SMOTE_THRESHOLD_H
#define SMOTE_THRESHOLD_H

#include "evaluation/folds.h"

/*
 * Fills in a factor for each class, as predicted_class() takes them, with which balanced accuracy
 * is best on inner folds of the trial's training rows.
 */
void tune_threshold(const Folds *folds, size_t trial, double *factors);

#endif
