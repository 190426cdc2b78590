/* A method's curve pools the folds: each real row is scored once, by a model that never saw it. */
#include "plots/curves.h"
#include "reports/methods.h"
#include "reports/report.h"

struct Options {
    Comparison comparison;
    TrialOptions trial;
    int64_t folds;
};

static const SmoteField FIELDS[] = {{"svg", SMOTE_GIVES_TEXT}, {0}};

static Roc pooled_roc(const Folds *folds, const Method *method, ClassId positive)
{
    SmoteJob *job = folds->table->job;
    double *scores = SMOTE_NEW(job, double, folds->whole->count);
    uint32_t *is_negative = SMOTE_NEW(job, uint32_t, folds->whole->count);
    size_t count = 0;
    for (size_t fold = 0; fold < folds->count; fold++) {
        SmoteMark mark = smote_mark(job);
        Predictions part = method_try(method, folds, fold).predictions;
        for (size_t i = 0; i < part.count; i++, count++) {
            smote_check_step(job, i);
            scores[count] = part.scores[i * part.class_count + positive];
            is_negative[count] = part.truth[i] != positive;
        }
        smote_release(job, mark);
    }
    Roc roc = metrics_roc(job, &(Predictions){scores, is_negative, count, 1}, 0);
    smote_free(job, scores);
    smote_free(job, is_negative);
    return roc;
}

static SmoteResult *plot_roc(SmoteJob *job, const Options *options)
{
    Methods methods = methods_read(job, &options->comparison, options->trial.seed);
    const Table *table = table_read(job, options->comparison.source, &options->comparison.read);
    Folds folds = folds_deal(table, (size_t)options->folds, &options->trial);
    ClassId positive = positive_class(table, &options->trial);
    Curve curves[MAX_METHODS];
    for (size_t i = 0; i < methods.count; i++)
        curves[i] =
            curve_new(job, methods.items[i].name, pooled_roc(&folds, &methods.items[i], positive));

    size_t positives = table->classes[positive].rows;
    const char *notes[] = {
        smote_format(job, "%zu negative rows, and %zu of the positive class %s.",
                     folds.whole->count - positives, positives, table_quote_class(table, positive)),
        smote_format(job,
                     "Each real row is scored by a model trained on the other %zu of %zu folds.",
                     folds.count - 1, folds.count)};
    const char *title = MODELS[options->trial.model]->title;
    SmoteResult *report = report_new(job, FIELDS);
    REPORT_ADD(report, smote_string(curves_draw(job, title, curves, methods.count, notes,
                                                SMOTE_COUNT_OF(notes))));
    return report;
}

const SmoteFunction PLOT_ROC_FUNCTION = {
    .name = "smote_plot_roc",
    .summary = "An SVG picture of each method's cross-validated ROC curve",
    .shape = SMOTE_SCALAR,
    PARAMETERS(COMPARED_TABLE, COMPARED_METHODS, TAKES_MODEL(trial), TAKES_SEED(trial.seed),
               SCALE_ROLES_AND_FILTER, TAKES_FOLDS, TAKES_POSITIVE(trial)),
    .fields = FIELDS,
    .run = plot_roc,
};
