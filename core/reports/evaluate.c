/* smote_evaluate and smote_roc: a model learns from one table and is scored on another. */
#include "evaluation/trial.h"
#include "profile/targets.h"
#include "read/read.h"
#include "reports/report.h"

struct Options {
    const char *train, *test;
    ReadOptions read;
    TrialOptions trial;
};

static const SmoteField EVALUATE_FIELDS[] = {
    {"train_rows", SMOTE_GIVES_INTEGER}, MEASURE_FIELDS(""), {0}};
static const SmoteField ROC_FIELDS[] = {
    {"threshold", SMOTE_GIVES_REAL}, {"fpr", SMOTE_GIVES_REAL}, {"tpr", SMOTE_GIVES_REAL}, {0}};

typedef struct TrainAndTest {
    Frame *train, *test;
} TrainAndTest;

static TrainAndTest read_split(SmoteJob *job, const Options *options)
{
    const Table *train = table_read(job, options->train, &options->read);
    require_examples(train);
    const Table *test = table_read_like(train, options->test, options->read.filter);
    require_examples(test);
    positive_class(test, &options->trial); /* a misspelt one is refused before the work */
    Frame *frame = frame_load(sample_new(train), NULL);
    return (TrainAndTest){frame, frame_load_like(frame, sample_new(test))};
}

static SmoteResult *evaluate(SmoteJob *job, const Options *options)
{
    TrainAndTest split = read_split(job, options);
    Trial trial = trial_run(split.train, split.test, &options->trial);
    double measures[MEASURE_COUNT];
    metrics_measure(job, &trial.predictions,
                    measured_class(&trial, split.test->sample->table, &options->trial), measures);

    SmoteValue row[1 + MEASURE_COUNT] = {smote_integer((int64_t)trial.train_rows)};
    for (int i = 0; i < MEASURE_COUNT; i++)
        row[1 + i] = isnan(measures[i]) ? smote_null() : smote_real(measures[i]);
    SmoteResult *report = report_new(job, EVALUATE_FIELDS);
    report_add(report, row);
    return report;
}

static SmoteResult *roc(SmoteJob *job, const Options *options)
{
    TrainAndTest split = read_split(job, options);
    const Table *test = split.test->sample->table;
    require_several_classes(test, split.test->sample->class_sizes, false);
    Trial trial = trial_run(split.train, split.test, &options->trial);
    Roc curve = metrics_roc(job, &trial.predictions,
                            trial.class_numbers[positive_class(test, &options->trial)]);

    SmoteResult *report = report_new(job, ROC_FIELDS);
    for (size_t i = 0; i < curve.count; i++) {
        smote_check_step(job, i);
        RocPoint point = curve.points[i];
        REPORT_ADD(report, smote_real(point.threshold), smote_real(point.false_rate),
                   smote_real(point.true_rate));
    }
    return report;
}

#define SPLIT_PARAMETERS \
    TAKES_TABLE(train), TAKES_TABLE(test), TAKES_LABEL(read), TAKES_MODEL(trial), \
        TAKES_POSITIVE(trial), TAKES_SEED(trial.seed), TAKES_ROLES_AND_FILTER(read)

const SmoteFunction EVALUATE_FUNCTION = {
    .name = "smote_evaluate",
    .summary = "Trains a model on one table and measures it on another",
    .shape = SMOTE_REPORT,
    PARAMETERS(SPLIT_PARAMETERS),
    .fields = EVALUATE_FIELDS,
    .run = evaluate,
};

const SmoteFunction ROC_FUNCTION = {
    .name = "smote_roc",
    .summary = "Trains a model on one table and gives its ROC curve on another",
    .shape = SMOTE_REPORT,
    PARAMETERS(SPLIT_PARAMETERS),
    .fields = ROC_FIELDS,
    .run = roc,
};
