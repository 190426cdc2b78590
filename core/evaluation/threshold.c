#include "evaluation/threshold.h"

#include "support/gaussian.h"

enum {
    INNER_FOLDS = 3,
    POWER_STEPS = 8, /* in one unit */
    LAST_POWER_STEP = 3 * POWER_STEPS
};

/* Cuts midway between the last score that is called positive and the next. */
static void cut_two_classes(SmoteJob *job, const Predictions *inner, double *factors)
{
    Roc roc = metrics_roc(job, inner, 1);
    double cut = 0.5, best = 0;
    for (const RocPoint *point = roc.points + 1; point + 1 < roc.points + roc.count; point++) {
        if (point->true_rate - point->false_rate > best) {
            best = point->true_rate - point->false_rate;
            cut = (point[0].threshold + point[1].threshold) / 2;
        }
    }
    factors[0] = cut;
    factors[1] = 1 - cut;
}

static void divide_by_power(const size_t *sizes, size_t class_count, double power, double *factors)
{
    for (size_t c = 0; c < class_count; c++)
        factors[c] = portable_exp(-power * portable_log((double)SMOTE_MAX(sizes[c], 1)));
}

/* More classes have no single cut. Each score is divided by some power of its class's size. */
static void favour_rare_classes(SmoteJob *job, const Predictions *inner, double *factors)
{
    size_t sizes[MODEL_MAX_CLASSES] = {0};
    for (size_t i = 0; i < inner->count; i++)
        sizes[inner->truth[i]]++;
    double best = 0, best_power = 0;
    for (int step = 0; step <= LAST_POWER_STEP; step++) {
        double power = (double)step / POWER_STEPS;
        divide_by_power(sizes, inner->class_count, power, factors);
        double accuracy = metrics_balanced_accuracy(job, inner, factors);
        if (accuracy > best) {
            best = accuracy;
            best_power = power;
        }
    }
    divide_by_power(sizes, inner->class_count, best_power, factors);
}

void tune_threshold(const Folds *folds, size_t trial, double *factors)
{
    SmoteJob *job = folds->table->job;
    SmoteMark mark = smote_mark(job);
    for (size_t c = 0; c < folds->table->class_count; c++)
        factors[c] = 1;
    Folds inner = folds_within(folds, trial, INNER_FOLDS);
    if (inner.count > 0) {
        Predictions pooled = trials_pool(job, folds_try(&inner, &(Treatment){0}), inner.count);
        if (pooled.class_count == 2)
            cut_two_classes(job, &pooled, factors);
        else
            favour_rare_classes(job, &pooled, factors);
    }
    smote_release(job, mark);
}
