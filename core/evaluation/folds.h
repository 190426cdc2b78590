/* Stratified cross-validation, in which a method sees and changes the training rows alone. */
#ifndef SMOTE_FOLDS_H
#define SMOTE_FOLDS_H

#include "evaluation/trial.h"

#define TAKES_FOLDS PARAMETER(folds, INTEGER, .default_text = "5", .least = 2, .most = MAX_FOLDS)

enum {
    MAX_FOLDS = 100
};

typedef struct Folds {
    const Table *table;
    const TrialOptions *options;
    size_t count;
    const Frame *whole;
    uint8_t *of_row;
} Folds;

/* Fails if a class has too few rows to be in every fold. */
Folds folds_deal(const Table *table, size_t fold_count, const TrialOptions *options);

/* The rows of the other folds. */
Sample *folds_training_rows(const Folds *folds, size_t fold);
/* Trains on those rows, which may have been resampled since, and scores this fold. */
Trial folds_try(const Folds *folds, size_t fold, const Sample *train);

#endif
