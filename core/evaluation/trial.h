/* Training a model on one frame and scoring another: what the evaluating reports share. */
#ifndef SMOTE_TRIAL_H
#define SMOTE_TRIAL_H

#include "features/frame.h"
#include "models/metrics.h"
#include "models/model.h"

typedef struct TrialOptions {
    int model;
    int64_t seed;
    const char *positive;
} TrialOptions;

#define TAKES_MODEL(trial) \
    PARAMETER_IN(trial, model, CHOICE, .default_text = "logistic", CHOICES(MODEL_NAMES))
#define TAKES_POSITIVE(trial) PARAMETER_IN(trial, positive, TEXT)

/* In the order of Measure. */
#define MEASURE_FIELDS(suffix) \
    {"accuracy" suffix, SMOTE_GIVES_REAL}, {"balanced_accuracy" suffix, SMOTE_GIVES_REAL}, \
        {"precision" suffix, SMOTE_GIVES_REAL}, {"recall" suffix, SMOTE_GIVES_REAL}, \
        {"f1" suffix, SMOTE_GIVES_REAL}, \
    { \
        "roc_auc" suffix, SMOTE_GIVES_REAL \
    }

typedef struct Trial {
    size_t train_rows;
    /* Classes are those of the training table, then any that only the test table has. */
    Predictions predictions;
    const uint32_t *class_numbers; /* by the test table's class */
} Trial;

/* The frames are in the same codes. Their features are used up. */
Trial trial_run(Frame *train, Frame *test, const TrialOptions *options);

/* Fails unless the table has a labelled row and a feature. */
void require_examples(const Table *table);

/* The frame's points, in order. Its missing numbers must have been filled in. */
Inputs frame_inputs(const Frame *frame);

/* The class that options->positive names, or else the smallest. */
ClassId positive_class(const Table *test, const TrialOptions *options);

/* The positive class, or EVERY_CLASS if there are more than two and the caller named none. */
uint32_t measured_class(const Trial *trial, const Table *test, const TrialOptions *options);

#endif
