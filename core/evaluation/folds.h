/* Stratified cross-validation, in which a method sees and changes the training rows alone. */
#ifndef SMOTE_FOLDS_H
#define SMOTE_FOLDS_H

#include "evaluation/trial.h"
#include "reports/methods.h"

extern const SmoteParameter OPTION_FOLDS;

enum {
    MAX_FOLDS = 100
};

typedef struct Folds {
    const Table *table;
    const SmoteOptions *options;
    size_t count;
    const Frame *whole;
    uint8_t *of_row;
} Folds;

/* Fails if a class has too few rows to be in every fold. */
Folds folds_deal(const Table *table, const SmoteOptions *options);

/* Trains on the other folds, resampled by `method`, and scores this one. */
Trial folds_try(const Folds *folds, size_t fold, const Method *method);

#endif
