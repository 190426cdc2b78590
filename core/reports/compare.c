#include "reports/methods.h"
#include "reports/report.h"

struct Options {
    Comparison comparison;
    TrialOptions trial;
    int64_t folds;
};

/* A fold gives the number of training rows, then the measures. */
enum {
    FIGURES = 1 + MEASURE_COUNT
};

static const SmoteField FIELDS[] = {
    {"method", SMOTE_GIVES_TEXT}, {"train_rows", SMOTE_GIVES_REAL},
    MEASURE_FIELDS(""),           {"train_rows_sd", SMOTE_GIVES_REAL},
    MEASURE_FIELDS("_sd"),        {0},
};

static void measure_fold(const Folds *folds, size_t fold, const Method *method, double *figures)
{
    SmoteJob *job = folds->table->job;
    SmoteMark mark = smote_mark(job);
    Trial trial = method_try(method, folds, fold);
    figures[0] = (double)trial.train_rows;
    metrics_measure(job, &trial.predictions, measured_class(&trial, folds->table, folds->options),
                    figures + 1);
    smote_release(job, mark);
}

static void add_method(SmoteResult *report, const Folds *folds, const Method *method)
{
    double figures[MAX_FOLDS][FIGURES];
    for (size_t fold = 0; fold < folds->count; fold++)
        measure_fold(folds, fold, method, figures[fold]);

    SmoteValue row[1 + 2 * FIGURES] = {smote_string(method->name)};
    for (size_t i = 0; i < FIGURES; i++) {
        double sum = 0, squares = 0;
        for (size_t fold = 0; fold < folds->count; fold++)
            sum += figures[fold][i];
        double mean = sum / (double)folds->count;
        for (size_t fold = 0; fold < folds->count; fold++)
            squares += (figures[fold][i] - mean) * (figures[fold][i] - mean);
        row[1 + i] = smote_real(mean);
        row[1 + FIGURES + i] = smote_real(sqrt(squares / (double)(folds->count - 1)));
    }
    report_add(report, row);
}

static SmoteResult *compare(SmoteJob *job, const Options *options)
{
    Methods methods = methods_read(job, &options->comparison, options->trial.seed);
    const Table *table = table_read(job, options->comparison.source, &options->comparison.read);
    SmoteResult *report = report_new(job, FIELDS);
    if (table->row_count == 0)
        return report;
    Folds folds = folds_deal(table, (size_t)options->folds, &options->trial);
    for (size_t i = 0; i < methods.count; i++)
        add_method(report, &folds, &methods.items[i]);
    return report;
}

const SmoteFunction COMPARE_FUNCTION = {
    .name = "smote_compare",
    .summary = "Cross-validates a model after each method, resampling the training folds alone",
    .shape = SMOTE_REPORT,
    PARAMETERS(COMPARED_TABLE, COMPARED_METHODS, TAKES_MODEL(trial), TAKES_FOLDS,
               TAKES_SEED(trial.seed), SCALE_ROLES_AND_FILTER, TAKES_POSITIVE(trial)),
    .fields = FIELDS,
    .run = compare,
};
