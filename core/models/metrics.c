#include "models/metrics.h"

#include <math.h>

#include "support/memory.h"
#include "support/sort.h"

typedef struct ClassOutcomes {
    double actual, predicted, correct;
} ClassOutcomes;

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

Roc metrics_roc(SmoteJob *job, const Predictions *predictions, uint32_t positive)
{
    size_t count = predictions->count;
    const double *scores = predictions->scores + positive;
    Roc roc = {.points = SMOTE_NEW(job, RocPoint, count + 1)};
    SmoteMark mark = smote_mark(job);
    uint64_t *keys = SMOTE_NEW(job, uint64_t, count);
    uint32_t *rows = SMOTE_NEW(job, uint32_t, count);
    double positives = 0;
    for (size_t i = 0; i < count; i++) {
        smote_check_step(job, i);
        keys[i] = sort_key_of(-scores[i * predictions->class_count]);
        rows[i] = (uint32_t)i;
        positives += predictions->truth[i] == positive;
    }
    sort_by_key(job, keys, rows, count);

    double negatives = (double)count - positives;
    double hits = 0, alarms = 0, earlier_hits = 0, earlier_alarms = 0;
    roc.points[roc.count++] = (RocPoint){.threshold = INFINITY, .precision = 1};
    for (size_t i = 0; i < count; i++) {
        smote_check_step(job, i);
        hits += predictions->truth[rows[i]] == positive;
        if (i + 1 < count && keys[i + 1] == keys[i])
            continue;
        alarms = (double)(i + 1) - hits;
        roc.area += (alarms - earlier_alarms) * (hits + earlier_hits) / 2;
        double precision = hits / (double)(i + 1);
        roc.average_precision += (hits - earlier_hits) * precision;
        roc.points[roc.count++] = (RocPoint){scores[rows[i] * predictions->class_count],
                                             alarms / negatives, hits / positives, precision};
        earlier_hits = hits;
        earlier_alarms = alarms;
    }
    roc.area /= positives * negatives;
    roc.average_precision /= positives;
    smote_release(job, mark);
    return roc;
}

uint32_t predicted_class(const Predictions *predictions, size_t row, const double *factors)
{
    const double *scores = predictions->scores + row * predictions->class_count;
    uint32_t best = 0;
    for (uint32_t c = 1; c < predictions->class_count; c++)
        if (factors ? scores[c] * factors[c] > scores[best] * factors[best]
                    : scores[c] > scores[best])
            best = c;
    return best;
}

static ClassOutcomes *count_outcomes(SmoteJob *job, const Predictions *predictions,
                                     const double *factors)
{
    ClassOutcomes *outcomes = SMOTE_NEW(job, ClassOutcomes, predictions->class_count);
    for (size_t i = 0; i < predictions->count; i++) {
        smote_check_step(job, i);
        uint32_t predicted = predicted_class(predictions, i, factors);
        outcomes[predictions->truth[i]].actual++;
        outcomes[predicted].predicted++;
        outcomes[predicted].correct += predicted == predictions->truth[i];
    }
    return outcomes;
}

static double mean_recall(const ClassOutcomes *outcomes, size_t class_count)
{
    double sum = 0, present = 0;
    for (size_t c = 0; c < class_count; c++) {
        sum += ratio(outcomes[c].correct, outcomes[c].actual);
        present += outcomes[c].actual > 0;
    }
    return sum / present;
}

double metrics_balanced_accuracy(SmoteJob *job, const Predictions *predictions,
                                 const double *factors)
{
    ClassOutcomes *outcomes = count_outcomes(job, predictions, factors);
    double mean = mean_recall(outcomes, predictions->class_count);
    smote_free(job, outcomes);
    return mean;
}

/* For every class, the squared errors are summed, not averaged. */
static double brier_score(SmoteJob *job, const Predictions *predictions, uint32_t positive)
{
    size_t first = positive == EVERY_CLASS ? 0 : positive;
    size_t end = positive == EVERY_CLASS ? predictions->class_count : positive + 1;
    double sum = 0;
    for (size_t i = 0; i < predictions->count; i++) {
        smote_check_step(job, i);
        for (size_t c = first; c < end; c++) {
            double error = predictions->scores[i * predictions->class_count + c] -
                           (predictions->truth[i] == c);
            sum += error * error;
        }
    }
    return sum / (double)predictions->count;
}

static void measure_whole(const ClassOutcomes *outcomes, const Predictions *predictions,
                          double *measures)
{
    double rows = (double)predictions->count, correct = 0;
    double chance = 0, actual_spread = 0, predicted_spread = 0;
    for (const ClassOutcomes *of = outcomes; of < outcomes + predictions->class_count; of++) {
        correct += of->correct;
        chance += of->actual * of->predicted;
        actual_spread += of->actual * (rows - of->actual);
        predicted_spread += of->predicted * (rows - of->predicted);
    }
    measures[MEASURE_ACCURACY] = correct / rows;
    measures[MEASURE_BALANCED_ACCURACY] = mean_recall(outcomes, predictions->class_count);
    measures[MEASURE_MCC] = ratio(correct * rows - chance, sqrt(actual_spread * predicted_spread));
}

void metrics_measure(SmoteJob *job, const Predictions *predictions, const double *factors,
                     uint32_t positive, double measures[MEASURE_COUNT])
{
    ClassOutcomes *outcomes = count_outcomes(job, predictions, factors);
    double sums[MEASURE_COUNT] = {0}, classes = 0, curves = 0;
    for (uint32_t c = 0; c < predictions->class_count; c++) {
        ClassOutcomes of = outcomes[c];
        if (positive == EVERY_CLASS ? of.actual + of.predicted == 0 : c != positive)
            continue;
        sums[MEASURE_PRECISION] += ratio(of.correct, of.predicted);
        sums[MEASURE_RECALL] += ratio(of.correct, of.actual);
        sums[MEASURE_F1] += ratio(2 * of.correct, of.actual + of.predicted);
        classes++;
        if (of.actual > 0 && of.actual < (double)predictions->count) {
            Roc roc = metrics_roc(job, predictions, c);
            smote_free(job, roc.points);
            sums[MEASURE_ROC_AUC] += roc.area;
            sums[MEASURE_AVERAGE_PRECISION] += roc.average_precision;
            curves++;
        }
    }
    for (int measure = MEASURE_PRECISION; measure <= MEASURE_F1; measure++)
        measures[measure] = sums[measure] / classes;
    for (int measure = MEASURE_ROC_AUC; measure <= MEASURE_AVERAGE_PRECISION; measure++)
        measures[measure] = curves > 0 ? sums[measure] / curves : NAN;
    measures[MEASURE_BRIER] = brier_score(job, predictions, positive);
    measure_whole(outcomes, predictions, measures);
    smote_free(job, outcomes);
}
