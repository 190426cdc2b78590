/* Cross-validation, in which a method sees and changes the training rows alone. */
#ifndef SMOTE_FOLDS_H
#define SMOTE_FOLDS_H

#include "evaluation/deal.h"
#include "evaluation/trial.h"

#define TAKES_FOLDS(path) \
    PARAMETER_AT(path, "folds", INTEGER, .default_text = "5", .least = 2, .most = MAX_FOLDS)

typedef struct Folds {
    const Table *table;
    const Model *model;
    Dealer dealer;
    const Frame *whole; /* of the table as models see it */
    /* If this is a class, only folds with some of it on both sides are scored. */
    ClassId needed_class;
    const uint8_t *parts;       /* by row */
    uint8_t scored[MAX_FOLDS];  /* the parts that are test rows, one in each trial */
    size_t count, wanted_count; /* of trials; a fold that cannot be scored has none */
} Folds;

/* Fails if the table was over-sampled, or no fold can be scored. */
Folds folds_deal(const Table *table, size_t fold_count, const DealOptions *deal,
                 const TrialOptions *options);

/* Deals the training rows of one trial into folds of their own. Perhaps none can be scored. */
Folds folds_within(const Folds *folds, size_t trial, size_t fold_count);

/* As in "5 folds, grouped by customer_id". */
const char *folds_describe(const Folds *folds);

/* What is done to the training rows of each trial. */
typedef struct Treatment {
    void (*resample)(const void *context, Sample *train); /* or NULL */
    const void *context;
    bool balance_classes; /* by their weights */
} Treatment;

typedef struct Trial {
    size_t real_rows, train_rows; /* for training, before and after the treatment */
    Predictions predictions;
    const uint32_t *rows; /* of the table, for each prediction */
} Trial;

/* Returns `folds->count` trials. */
Trial *folds_try(const Folds *folds, const Treatment *treatment);

/* The predictions of all trials, one after another. */
Predictions trials_pool(SmoteJob *job, const Trial *trials, size_t count);

/*
 * For each row of a sample that has only real ones, the probability that a model which never saw it
 * gives to its class. Classes may have any size.
 */
double *out_of_fold_scores(const Sample *sample, const Model *model, size_t fold_count,
                           int64_t seed);

#endif
