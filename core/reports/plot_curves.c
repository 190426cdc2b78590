/*
 * smote_plot_roc and smote_plot_pr. A method's curve pools the folds: each real row is scored once,
 * by a model that never saw it.
 */
#include "plots/curves.h"
#include "reports/methods.h"
#include "reports/report.h"

struct Options {
    Comparison comparison;
    TrialOptions trial;
    DealOptions deal;
    int64_t folds;
};

static const SmoteField FIELDS[] = {{"svg", SMOTE_GIVES_TEXT}, {0}};

/* Also counts the rows that were scored, which are the same for every method. */
static void trace_method(CurvePlot *plot, const Folds *folds, const Method *method,
                         ClassId positive)
{
    SmoteJob *job = folds->table->job;
    Curve *curve = &plot->curves[plot->count++];
    *curve = curve_new(job, method->name);
    SmoteMark mark = smote_mark(job);
    Predictions pooled = trials_pool(job, method_try(method, folds), folds->count);
    plot->positives = 0;
    for (size_t i = 0; i < pooled.count; i++)
        plot->positives += pooled.truth[i] == positive;
    plot->negatives = pooled.count - plot->positives;
    Roc roc = metrics_roc(job, &pooled, positive);
    curve_trace(job, curve, plot->kind, &roc);
    smote_release(job, mark);
}

static SmoteResult *plot_curves(SmoteJob *job, const Options *options, CurveKind kind)
{
    Methods methods = methods_read(job, &options->comparison, options->trial.seed);
    const Table *table = table_read(job, options->comparison.source, &options->comparison.read);
    TrialOptions trial = options->trial;
    if (!trial.positive && table->class_count > 0) /* a curve is always of one class */
        trial.positive = table->classes[positive_class(table, &trial)].name;
    Folds folds = folds_deal(table, (size_t)options->folds, &options->deal, &trial);
    CurvePlot plot = {
        .kind = kind, .title = folds.model->title, .curves = SMOTE_NEW(job, Curve, methods.count)};
    for (size_t i = 0; i < methods.count; i++)
        trace_method(&plot, &folds, &methods.items[i], folds.needed_class);

    plot.notes[0] =
        smote_format(job, "%zu negative rows, and %zu of the positive class %s.", plot.negatives,
                     plot.positives, table_quote_class(table, folds.needed_class));
    plot.notes[1] = smote_format(job, "Rows are scored by models that never saw them: %s.",
                                 folds_describe(&folds));
    SmoteResult *report = report_new(job, FIELDS);
    REPORT_ADD(report, smote_string(curves_draw(job, &plot)));
    return report;
}

static SmoteResult *plot_roc(SmoteJob *job, const Options *options)
{
    return plot_curves(job, options, CURVE_ROC);
}

static SmoteResult *plot_pr(SmoteJob *job, const Options *options)
{
    return plot_curves(job, options, CURVE_PRECISION_RECALL);
}

#define CURVE_PARAMETERS \
    COMPARED_TABLE, COMPARED_METHODS(USUAL_SAMPLERS), TAKES_MODEL(trial), TAKES_SEED(trial.seed), \
        SCALE_ROLES_AND_FILTER, TAKES_FOLDS(folds), TAKES_POSITIVE(trial), TAKES_GROUP_BY(deal), \
        TAKES_ORDER_BY(deal)

const SmoteFunction PLOT_ROC_FUNCTION = {
    .name = "smote_plot_roc",
    .summary = "An SVG picture of each method's cross-validated ROC curve",
    .shape = SMOTE_SCALAR,
    PARAMETERS(CURVE_PARAMETERS),
    .fields = FIELDS,
    .run = plot_roc,
};

const SmoteFunction PLOT_PR_FUNCTION = {
    .name = "smote_plot_pr",
    .summary = "An SVG picture of each method's cross-validated precision and recall",
    .shape = SMOTE_SCALAR,
    PARAMETERS(CURVE_PARAMETERS),
    .fields = FIELDS,
    .run = plot_pr,
};
