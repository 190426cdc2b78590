#include "evaluation/threshold.h"
#include "evaluation/verdict.h"
#include "reports/methods.h"
#include "reports/report.h"

struct Options {
    Comparison comparison;
    TrialOptions trial;
    DealOptions deal;
    int64_t folds;
};

/* A trial gives the number of training rows, then the measures. */
enum {
    FIGURES = 1 + MEASURE_COUNT,
    BASIC_FIGURES = 1 + MEASURE_AVERAGE_PRECISION
};

static const SmoteField FIELDS[] = {
    {"method", SMOTE_GIVES_TEXT},  {"train_rows", SMOTE_GIVES_REAL},
    BASIC_MEASURE_FIELDS(""),      {"train_rows_sd", SMOTE_GIVES_REAL},
    BASIC_MEASURE_FIELDS("_sd"),   FURTHER_MEASURE_FIELDS(""),
    FURTHER_MEASURE_FIELDS("_sd"), {"validation", SMOTE_GIVES_TEXT},
    {"verdict", SMOTE_GIVES_TEXT}, {0},
};

typedef struct MethodFigures {
    double by_trial[FIGURES][MAX_FOLDS];
    double test_ratio; /* the mean over the trials of test rows to real training rows */
} MethodFigures;

static void measure_trials(const Folds *folds, const Method *method, const Trial *trials,
                           MethodFigures *figures)
{
    uint32_t positive = folds->needed_class == NO_CLASS ? EVERY_CLASS : folds->needed_class;
    for (size_t i = 0; i < folds->count; i++) {
        double factors[MODEL_MAX_CLASSES], measures[MEASURE_COUNT];
        bool tuned = method->kind == METHOD_THRESHOLD;
        if (tuned)
            tune_threshold(folds, i, factors);
        metrics_measure(folds->table->job, &trials[i].predictions, tuned ? factors : NULL, positive,
                        measures);
        figures->by_trial[0][i] = (double)trials[i].train_rows;
        for (size_t measure = 0; measure < MEASURE_COUNT; measure++)
            figures->by_trial[1 + measure][i] = measures[measure];
        figures->test_ratio +=
            (double)trials[i].predictions.count / (double)(trials[i].real_rows * folds->count);
    }
}

/* The methods that leave the training rows alone share their models. */
static void measure_methods(const Folds *folds, const Methods *methods, MethodFigures *figures)
{
    SmoteJob *job = folds->table->job;
    const Trial *untreated = NULL;
    for (size_t i = 0; i < methods->count; i++) {
        const Method *method = &methods->items[i];
        bool shares = method->kind == METHOD_NONE || method->kind == METHOD_THRESHOLD;
        if (shares && !untreated)
            untreated = method_try(method, folds);
        SmoteMark mark = smote_mark(job);
        measure_trials(folds, method, shares ? untreated : method_try(method, folds), &figures[i]);
        smote_release(job, mark);
    }
}

/* Writes the means of some figures, then their deviations. Returns the next place. */
static SmoteValue *put_summaries(SmoteValue *next, const MethodFigures *figures, size_t first,
                                 size_t end, size_t trials)
{
    for (size_t i = first; i < end; i++, next++) {
        FoldSummary summary = summarise_folds(figures->by_trial[i], trials);
        next[0] = measure_value(summary.mean);
        next[end - first] = measure_value(summary.deviation);
    }
    return next + (end - first);
}

static const char *verdict_against(const MethodFigures *baseline, const MethodFigures *figures,
                                   size_t trials)
{
    const size_t figure = 1 + MEASURE_AVERAGE_PRECISION;
    double leads[MAX_FOLDS];
    for (size_t i = 0; i < trials; i++)
        leads[i] = figures->by_trial[figure][i] - baseline->by_trial[figure][i];
    return verdict_on(leads, trials, figures->test_ratio);
}

static SmoteResult *compare(SmoteJob *job, const Options *options)
{
    Methods methods = methods_read(job, &options->comparison, options->trial.seed);
    const Table *table = table_read(job, options->comparison.source, &options->comparison.read);
    SmoteResult *report = report_new(job, FIELDS);
    if (table->row_count == 0)
        return report;
    Folds folds = folds_deal(table, (size_t)options->folds, &options->deal, &options->trial);
    MethodFigures *figures = SMOTE_NEW(job, MethodFigures, methods.count);
    measure_methods(&folds, &methods, figures);

    for (size_t i = 0; i < methods.count; i++) {
        SmoteValue row[SMOTE_COUNT_OF(FIELDS)] = {smote_string(methods.items[i].name)};
        SmoteValue *next = put_summaries(row + 1, &figures[i], 0, BASIC_FIGURES, folds.count);
        next = put_summaries(next, &figures[i], BASIC_FIGURES, FIGURES, folds.count);
        next[0] = smote_string(folds_describe(&folds));
        next[1] = i == 0 ? smote_null()
                         : smote_string(verdict_against(figures, &figures[i], folds.count));
        report_add(report, row);
    }
    return report;
}

const SmoteFunction COMPARE_FUNCTION = {
    .name = "smote_compare",
    .summary = "Cross-validates a model after each method, resampling the training folds alone",
    .shape = SMOTE_REPORT,
    PARAMETERS(COMPARED_TABLE, COMPARED_METHODS(USUAL_SAMPLERS ", \"class_weight\", \"threshold\""),
               TAKES_MODEL(trial), TAKES_FOLDS(folds), TAKES_SEED(trial.seed),
               SCALE_ROLES_AND_FILTER, TAKES_POSITIVE(trial), TAKES_GROUP_BY(deal),
               TAKES_ORDER_BY(deal)),
    .fields = FIELDS,
    .run = compare,
};
