#include "models/metrics.h"

#include <math.h>

#include "support/memory.h"
#include "support/sort.h"

typedef struct Tally {
    double actual, predicted, correct;
} Tally;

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
    roc.points[roc.count++] = (RocPoint){.threshold = INFINITY};
    for (size_t i = 0; i < count; i++) {
        smote_check_step(job, i);
        hits += predictions->truth[rows[i]] == positive;
        if (i + 1 < count && keys[i + 1] == keys[i])
            continue;
        alarms = (double)(i + 1) - hits;
        roc.area += (alarms - earlier_alarms) * (hits + earlier_hits) / 2;
        roc.points[roc.count++] = (RocPoint){scores[rows[i] * predictions->class_count],
                                             alarms / negatives, hits / positives};
        earlier_hits = hits;
        earlier_alarms = alarms;
    }
    roc.area /= positives * negatives;
    smote_release(job, mark);
    return roc;
}

static Tally *tally_classes(SmoteJob *job, const Predictions *predictions)
{
    Tally *tallies = SMOTE_NEW(job, Tally, predictions->class_count);
    for (size_t i = 0; i < predictions->count; i++) {
        smote_check_step(job, i);
        const double *scores = predictions->scores + i * predictions->class_count;
        size_t predicted = 0;
        for (size_t c = 1; c < predictions->class_count; c++)
            if (scores[c] > scores[predicted])
                predicted = c;
        tallies[predictions->truth[i]].actual++;
        tallies[predicted].predicted++;
        tallies[predicted].correct += predicted == predictions->truth[i];
    }
    return tallies;
}

static double roc_area(SmoteJob *job, const Predictions *predictions, uint32_t positive)
{
    Roc roc = metrics_roc(job, predictions, positive);
    smote_free(job, roc.points);
    return roc.area;
}

void metrics_measure(SmoteJob *job, const Predictions *predictions, uint32_t positive,
                     double measures[MEASURE_COUNT])
{
    Tally *tallies = tally_classes(job, predictions);
    double sums[MEASURE_COUNT] = {0}, terms[MEASURE_COUNT] = {0};
    for (uint32_t c = 0; c < predictions->class_count; c++) {
        Tally tally = tallies[c];
        sums[MEASURE_ACCURACY] += tally.correct;
        terms[MEASURE_ACCURACY] += tally.actual;
        sums[MEASURE_BALANCED_ACCURACY] += ratio(tally.correct, tally.actual);
        terms[MEASURE_BALANCED_ACCURACY] += tally.actual > 0;
        if (positive == EVERY_CLASS ? tally.actual + tally.predicted == 0 : c != positive)
            continue;
        sums[MEASURE_PRECISION] += ratio(tally.correct, tally.predicted);
        sums[MEASURE_RECALL] += ratio(tally.correct, tally.actual);
        sums[MEASURE_F1] += ratio(2 * tally.correct, tally.actual + tally.predicted);
        terms[MEASURE_PRECISION] = terms[MEASURE_RECALL] = ++terms[MEASURE_F1];
        if (tally.actual > 0 && tally.actual < (double)predictions->count) {
            sums[MEASURE_ROC_AUC] += roc_area(job, predictions, c);
            terms[MEASURE_ROC_AUC]++;
        }
    }
    for (int measure = 0; measure < MEASURE_COUNT; measure++)
        measures[measure] = terms[measure] > 0 ? sums[measure] / terms[measure] : NAN;
    smote_free(job, tallies);
}
