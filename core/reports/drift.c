#include "reports/drift.h"

#include "support/sort.h"

enum {
    ORIGINAL,
    RELEASED,
    SIDES,
    MOST_CORRELATED = 128, /* pairs grow as the square, so a wider table is sampled */
};

/* One of the two tables, in the original's codes and classes. */
typedef struct Side {
    const Frame *frame;
    const uint32_t *labels; /* as from release_labels() */
    const Spread *spreads;
} Side;

/* What is correlated: a number, or whether a category has its commonest value. */
typedef struct Series {
    const Column *column;
    size_t feature;
    uint32_t code;
} Series;

typedef struct Drift {
    SmoteResult *report;
    const Table *table;
    Side sides[SIDES];
    Series *series; /* those that vary in the original */
    size_t series_count;
} Drift;

static uint32_t code_at(const Drift *drift, const Side *side, const Column *column, size_t point)
{
    if (column->role == ROLE_LABEL)
        return side->labels[point];
    return side->frame->codes[point * drift->table->categories + column->feature];
}

static void report_category(Drift *drift, const Column *column)
{
    SmoteJob *job = drift->table->job;
    size_t codes = column->role == ROLE_LABEL
                       ? drift->table->class_count + 2
                       : drift->sides->frame->levels[column->feature].count + 1;
    double(*counts)[SIDES] = smote_alloc(job, codes, sizeof *counts);
    double rows[SIDES];
    for (int i = 0; i < SIDES; i++) {
        const Side *side = &drift->sides[i];
        rows[i] = (double)side->frame->count;
        for (size_t point = 0; point < side->frame->count; point++) {
            smote_check_step(job, point);
            counts[code_at(drift, side, column, point)][i]++;
        }
    }
    double moved = 0;
    uint32_t commonest = 0;
    for (uint32_t code = 0; code < codes; code++) {
        moved +=
            fabs(counts[code][RELEASED] / rows[RELEASED] - counts[code][ORIGINAL] / rows[ORIGINAL]);
        commonest = counts[code][ORIGINAL] > counts[commonest][ORIGINAL] ? code : commonest;
    }
    report_metric(drift->report, "distribution_drift", column->declared->name, moved / 2);
    if (counts[commonest][ORIGINAL] < rows[ORIGINAL])
        drift->series[drift->series_count++] = (Series){.column = column, .code = commonest};
    smote_free(job, counts);
}

/* Kolmogorov and Smirnov's statistic: the widest gap between two cumulative distributions. */
static double distribution_gap(const Drift *drift, size_t feature)
{
    SmoteJob *job = drift->table->job;
    SmoteMark mark = smote_mark(job);
    size_t most = drift->sides[ORIGINAL].frame->count + drift->sides[RELEASED].frame->count;
    uint64_t *keys = SMOTE_NEW(job, uint64_t, most);
    uint32_t *sides = SMOTE_NEW(job, uint32_t, most);
    size_t count = 0;
    double totals[SIDES] = {0}, seen[SIDES] = {0}, widest = NAN;
    for (uint32_t side = 0; side < SIDES; side++) {
        const Frame *frame = drift->sides[side].frame;
        for (size_t point = 0; point < frame->count; point++) {
            smote_check_step(job, point);
            double number = frame->numbers[point * drift->table->numbers + feature];
            if (isnan(number))
                continue;
            keys[count] = sort_key_of(number);
            sides[count++] = side;
            totals[side]++;
        }
    }
    sort_by_key(job, keys, sides, count);
    for (size_t i = 0; i < count; i++) {
        smote_check_step(job, i);
        seen[sides[i]]++;
        if (i + 1 == count || keys[i + 1] != keys[i])
            widest = fmax(widest, fabs(seen[RELEASED] / totals[RELEASED] -
                                       seen[ORIGINAL] / totals[ORIGINAL]));
    }
    smote_release(job, mark);
    return widest;
}

static void keep_worst(double *worst, double value, double ideal)
{
    if (isnan(*worst) || fabs(value - ideal) > fabs(*worst - ideal))
        *worst = value;
}

/* An array is reported by its worst element. */
static void report_numbers(Drift *drift, const Column *column, const double *gaps)
{
    const Side *original = &drift->sides[ORIGINAL], *released = &drift->sides[RELEASED];
    double gap = NAN, mean = NAN, ratio = NAN, missing = NAN;
    for (size_t i = column->feature; i < column->feature + column->width; i++) {
        const Spread *before = &original->spreads[i], *after = &released->spreads[i];
        keep_worst(&gap, gaps[i], 0);
        keep_worst(&missing,
                   (double)before->present / (double)original->frame->count -
                       (double)after->present / (double)released->frame->count,
                   0);
        if (before->deviation == 0 || after->present == 0)
            continue;
        keep_worst(&mean, (after->mean - before->mean) / before->deviation, 0);
        keep_worst(&ratio, after->deviation / before->deviation, 1);
        drift->series[drift->series_count++] = (Series){.column = column, .feature = i};
    }
    const char *name = column->declared->name;
    report_metric(drift->report, "distribution_drift", name, gap);
    report_metric(drift->report, "mean_drift", name, mean);
    report_metric(drift->report, "deviation_ratio", name, ratio);
    report_metric(drift->report, "missing_drift", name, missing);
}

static double series_at(const Drift *drift, const Side *side, const Series *series, size_t point)
{
    if (series->column->width == 0)
        return code_at(drift, side, series->column, point) == series->code;
    const Spread *spread = &side->spreads[series->feature];
    double number = side->frame->numbers[point * drift->table->numbers + series->feature];
    return spread->deviation > 0 && !isnan(number) ? (number - spread->mean) / spread->deviation
                                                   : 0;
}

/* The lower triangle of a square matrix. */
static double *covariances(const Drift *drift, const Side *side)
{
    SmoteJob *job = drift->table->job;
    size_t width = drift->series_count;
    double *products = SMOTE_NEW(job, double, width *width);
    double values[MOST_CORRELATED], sums[MOST_CORRELATED] = {0};
    for (size_t i = 0; i < side->frame->count; i++) {
        smote_check_step(job, i * 4);
        for (size_t a = 0; a < width; a++) {
            sums[a] += values[a] = series_at(drift, side, &drift->series[a], side->frame->order[i]);
            for (size_t b = 0; b <= a; b++)
                products[a * width + b] += values[a] * values[b];
        }
    }
    for (size_t a = 0; a < width; a++)
        for (size_t b = 0; b <= a; b++)
            products[a * width + b] -= sums[a] * sums[b] / (double)side->frame->count;
    return products;
}

static double correlation(const double *covariances, size_t width, size_t a, size_t b)
{
    double variances = covariances[a * width + a] * covariances[b * width + b];
    return variances > 0 ? covariances[a * width + b] / sqrt(variances) : 0;
}

static void report_correlations(Drift *drift)
{
    size_t width = SMOTE_MIN(drift->series_count, MOST_CORRELATED);
    for (size_t i = 0; i < width; i++)
        drift->series[i] = drift->series[i * drift->series_count / width];
    drift->series_count = width;
    const double *before = covariances(drift, &drift->sides[ORIGINAL]);
    const double *after = covariances(drift, &drift->sides[RELEASED]);
    double sum = 0, pairs = 0, most = NAN;
    for (size_t a = 0; a < width; a++) {
        for (size_t b = 0; b < a; b++) {
            double gap = fabs(correlation(after, width, a, b) - correlation(before, width, a, b));
            sum += gap;
            pairs++;
            most = fmax(most, gap);
        }
    }
    report_metric(drift->report, "correlation_drift", NULL, sum / pairs);
    report_metric(drift->report, "correlation_drift_max", NULL, most);
}

void report_drift(SmoteResult *report, const Release *release)
{
    const Table *table = release->original;
    const Population *population = release->population;
    Spread *spreads = SMOTE_NEW(table->job, Spread, table->numbers);
    Points released = frame_points(release->frame);
    spreads_measure(table->job, &released, table->numbers, spreads);
    Drift drift = {
        .report = report,
        .table = table,
        .sides = {{population->frame, release_labels(release, table), population->spreads},
                  {release->frame, release_labels(release, release->released), spreads}},
        .series = SMOTE_NEW(table->job, Series, table->numbers + table->categories + 1),
    };
    smote_phase(table->job, "comparing columns", 0);
    double *gaps = SMOTE_NEW(table->job, double, table->numbers);
    for (size_t i = 0; i < table->numbers; i++)
        gaps[i] = distribution_gap(&drift, i);
    for (const Column *column = table->columns; column < table->columns + table->column_count;
         column++) {
        if (column->width > 0)
            report_numbers(&drift, column, gaps);
        else if (column->role == ROLE_CATEGORY || column->role == ROLE_LABEL)
            report_category(&drift, column);
    }
    report_correlations(&drift);
}
