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

/* Together these are in the order of Measure. smote_compare has other columns between them. */
#define MEASURE_FIELD(name) \
    { \
        name, SMOTE_GIVES_REAL \
    }
#define BASIC_MEASURE_FIELDS(suffix) \
    MEASURE_FIELD("accuracy" suffix), MEASURE_FIELD("balanced_accuracy" suffix), \
        MEASURE_FIELD("precision" suffix), MEASURE_FIELD("recall" suffix), \
        MEASURE_FIELD("f1" suffix), MEASURE_FIELD("roc_auc" suffix)
#define FURTHER_MEASURE_FIELDS(suffix) \
    MEASURE_FIELD("average_precision" suffix), MEASURE_FIELD("brier" suffix), \
        MEASURE_FIELD("mcc" suffix)

static inline SmoteValue measure_value(double measure)
{
    return isnan(measure) ? smote_null() : smote_real(measure);
}

/* The frames must have the same codes. Their missing numbers become the training means. */
Exercise exercise_from(Frame *train, Frame *test, size_t class_count);

/* Fails unless the table has a labelled row and a feature. */
void require_examples(const Table *table);
/* Fails if a model cannot have so many classes. */
void check_class_count(const Table *table, size_t count);

/* The source's name, for a message. */
const char *quote_table(const Table *table);

/* The frame's points, in order. Its missing numbers must have been filled in. */
Inputs frame_inputs(const Frame *frame);

/* The class that options->positive names, or else the smallest. */
ClassId positive_class(const Table *test, const TrialOptions *options);

/* Whether the measures are of one class, and not means over all. */
static inline bool measures_one_class(const TrialOptions *options, size_t class_count)
{
    return options->positive || class_count <= 2;
}

#endif
