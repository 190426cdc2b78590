/* A method's curve pools the folds: each real row is scored once, by a model that never saw it. */
#include "evaluation/folds.h"
#include "plots/curves.h"
#include "reports/report.h"

static const SmoteField FIELDS[] = {{"svg", SMOTE_GIVES_TEXT}, {0}};

static Roc pooled_roc(const Folds *folds, const Method *method, ClassId positive)
{
    SmoteJob *job = folds->table->job;
    double *scores = SMOTE_NEW(job, double, folds->whole->count);
    uint32_t *is_negative = SMOTE_NEW(job, uint32_t, folds->whole->count);
    size_t count = 0;
    for (size_t fold = 0; fold < folds->count; fold++) {
        SmoteMark mark = smote_mark(job);
        Predictions part = folds_try(folds, fold, method).predictions;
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

static SmoteResult *plot_roc(SmoteJob *job, const SmoteOptions *options)
{
    Methods methods = methods_read(job, options);
    const Table *table = table_read(job, options->source, options);
    Folds folds = folds_deal(table, options);
    ClassId positive = positive_class(table, options);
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
    const char *title = options->model == MODEL_FOREST ? "Random forest" : "Logistic regression";
    SmoteResult *report = report_new(job, FIELDS);
    REPORT_ADD(report, smote_string(curves_draw(job, title, curves, methods.count, notes,
                                                SMOTE_COUNT_OF(notes))));
    return report;
}

const SmoteFunction PLOT_ROC_FUNCTION = {
    .name = "smote_plot_roc",
    .summary = "An SVG picture of each method's cross-validated ROC curve",
    .shape = SMOTE_SCALAR,
    .parameters = {SOURCE_AND_LABEL, &OPTION_METHODS, &OPTION_MODEL, &OPTION_SEED, &OPTION_SCALE,
                   ROLES_AND_FILTER, &OPTION_FOLDS, &OPTION_POSITIVE},
    .fields = FIELDS,
    .run = plot_roc,
};
