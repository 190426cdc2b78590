/* smote_evaluate, smote_roc and smote_scores: a model learns from one table and scores another. */
#include "evaluation/deal.h"
#include "evaluation/model_table.h"
#include "evaluation/trial.h"
#include "read/read.h"
#include "reports/report.h"
#include "sample/copies.h"

struct Options {
    const char *train, *test;
    ReadOptions read;
    TrialOptions trial;
};

static const SmoteField EVALUATE_FIELDS[] = {
    {"train_rows", SMOTE_GIVES_INTEGER}, BASIC_MEASURE_FIELDS(""), FURTHER_MEASURE_FIELDS(""), {0}};
static const SmoteField ROC_FIELDS[] = {
    {"threshold", SMOTE_GIVES_REAL}, {"fpr", SMOTE_GIVES_REAL}, {"tpr", SMOTE_GIVES_REAL}, {0}};
static const SmoteField SCORES_FIELDS[] = {{"base", SMOTE_GIVES_CELL},
                                           {"label", SMOTE_GIVES_CELL},
                                           {"predicted", SMOTE_GIVES_CELL},
                                           {"score", SMOTE_GIVES_REAL},
                                           {0}};

/* Classes are numbered as in the training table, then any that only the test table has. */
typedef struct Holdout {
    const Table *train, *test;
    size_t class_count;
    uint32_t *class_numbers; /* by the test table's class */
} Holdout;

static void match_classes(Holdout *holdout)
{
    const Table *train = holdout->train, *test = holdout->test;
    size_t count = train->class_count;
    check_class_count(train, SMOTE_MAX(count, test->class_count));
    holdout->class_numbers = SMOTE_NEW(train->job, uint32_t, test->class_count);
    for (size_t i = 0; i < test->class_count; i++) {
        ClassId match = table_find_class(train, test->classes[i].name);
        holdout->class_numbers[i] = match == NO_CLASS ? (uint32_t)count++ : match;
    }
    if (test->class_count > 0 && count == train->class_count + test->class_count)
        smote_fail(train->job, SMOTE_BAD_DATA,
                   "%s and %s share no class: one has %s where the other has %s" SMOTE_REMEDY
                   "Spell the labels alike in both.",
                   quote_table(train), quote_table(test), table_quote_class(train, 0),
                   table_quote_class(test, 0));
    check_class_count(train, count);
    holdout->class_count = count;
}

static void refuse_overlap(const Table *train, const Table *test)
{
    size_t shared = count_shared_rows(sample_new(train), sample_new(test));
    if (shared > 0)
        smote_fail(train->job, SMOTE_BAD_DATA,
                   "%zu of the %zu rows of test table %s %s in training table %s too" SMOTE_REMEDY
                   "A model scores well on rows that it has seen. Split first, with "
                   "stratified_split and one seed for both parts, and resample the training part "
                   "alone.",
                   shared, test->row_count, quote_table(test), shared == 1 ? "is" : "are",
                   quote_table(train));
}

static Holdout read_holdout(SmoteJob *job, const Options *options)
{
    Holdout holdout = {.train = table_read(job, options->train, &options->read)};
    if (holdout.train->class_count == 0)
        require_examples(holdout.train);
    require_several_classes(holdout.train, table_class_sizes(holdout.train), false);
    holdout.test = table_read_like(holdout.train, options->test, options->read.filter);
    refuse_oversampled(holdout.test, "a test table");
    match_classes(&holdout);
    tables_for_models(&holdout.train, &holdout.test);
    require_examples(holdout.train);
    refuse_overlap(holdout.train, holdout.test);
    return holdout;
}

/* Scores the labelled rows of `test`, in the order of the frame that it returns. */
static const Frame *score_rows(const Holdout *holdout, const Table *test,
                               const TrialOptions *options, Predictions *predictions)
{
    Frame *train = frame_load(sample_new(holdout->train), NULL);
    Frame *frame = frame_load_like(train, sample_new(test));
    Exercise exercise = exercise_from(train, frame, holdout->class_count);
    model_run(test->job, MODELS[options->model], &exercise, 1, (uint64_t)options->seed);
    frame_free_features(train);
    frame_free_features(frame);
    *predictions = (Predictions){exercise.scores, NULL, frame->count, holdout->class_count};
    return frame;
}

static Predictions predict_labelled_rows(const Holdout *holdout, const TrialOptions *options)
{
    Predictions predictions;
    const Frame *frame = score_rows(holdout, holdout->test, options, &predictions);
    uint32_t *truth = SMOTE_NEW(holdout->test->job, uint32_t, frame->count);
    for (size_t i = 0; i < frame->count; i++)
        truth[i] = holdout->class_numbers[frame->ordered_classes[i]];
    predictions.truth = truth;
    return predictions;
}

/* A test table of one class cannot say which is rare. Taking its own would show a perfect recall.
 */
static uint32_t positive_in_test(const Holdout *holdout, const TrialOptions *options)
{
    require_examples(holdout->test);
    if (!options->positive && holdout->test->class_count == 1)
        return positive_class(holdout->train, options);
    return holdout->class_numbers[positive_class(holdout->test, options)];
}

static SmoteResult *evaluate(SmoteJob *job, const Options *options)
{
    Holdout holdout = read_holdout(job, options);
    uint32_t positive = positive_in_test(&holdout, &options->trial);
    Predictions predictions = predict_labelled_rows(&holdout, &options->trial);
    double measures[MEASURE_COUNT];
    bool of_one = measures_one_class(&options->trial, holdout.class_count);
    metrics_measure(job, &predictions, NULL, of_one ? positive : EVERY_CLASS, measures);

    SmoteValue row[1 + MEASURE_COUNT] = {smote_integer(0)};
    for (size_t c = 0; c < holdout.train->class_count; c++)
        row[0].integer += (int64_t)holdout.train->classes[c].rows;
    for (int i = 0; i < MEASURE_COUNT; i++)
        row[1 + i] = measure_value(measures[i]);
    SmoteResult *report = report_new(job, EVALUATE_FIELDS);
    report_add(report, row);
    return report;
}

static SmoteResult *roc(SmoteJob *job, const Options *options)
{
    Holdout holdout = read_holdout(job, options);
    uint32_t positive = positive_in_test(&holdout, &options->trial);
    require_several_classes(holdout.test, table_class_sizes(holdout.test), false);
    Predictions predictions = predict_labelled_rows(&holdout, &options->trial);
    Roc curve = metrics_roc(job, &predictions, positive);

    SmoteResult *report = report_new(job, ROC_FIELDS);
    for (size_t i = 0; i < curve.count; i++) {
        smote_check_step(job, i);
        RocPoint point = curve.points[i];
        REPORT_ADD(report, smote_real(point.threshold), smote_real(point.false_rate),
                   smote_real(point.true_rate));
    }
    return report;
}

/* Rows to be scored may lack the class that `positive` names, or have no labels. */
static uint32_t class_to_score(const Holdout *holdout, const TrialOptions *options)
{
    bool in_training =
        options->positive && table_find_class(holdout->train, options->positive) != NO_CLASS;
    if (in_training || holdout->test->class_count == 0)
        return positive_class(holdout->train, options);
    return positive_in_test(holdout, options);
}

static SmoteResult *scores(SmoteJob *job, const Options *options)
{
    Holdout holdout = read_holdout(job, options);
    const Table *train = holdout.train, *test = holdout.test;
    uint32_t positive = class_to_score(&holdout, &options->trial);
    SmoteResult *report = report_new(job, SCORES_FIELDS);
    if (test->row_count == 0)
        return report;
    const Table *every_row = table_with_classes(test, SMOTE_NEW(job, ClassId, test->row_count), 1);
    Predictions predictions;
    const Frame *frame = score_rows(&holdout, every_row, &options->trial, &predictions);
    uint32_t *places = SMOTE_NEW(job, uint32_t, frame->count);
    for (uint32_t i = 0; i < frame->count; i++)
        places[frame->order[i]] = i;

    RowReader *reader = row_reader_new(sample_new(test));
    for (size_t number = 0; number < test->row_count; number++) {
        smote_check_step(job, number);
        const Row *row = row_read(reader, number);
        SmoteValue label =
            row->class_id == NO_CLASS ? smote_null() : test->classes[row->class_id].label;
        const Class *predicted =
            &train->classes[predicted_class(&predictions, places[number], NULL)];
        REPORT_ADD(report, table_base_cell(test, row->base), table_cell(test, test->label, label),
                   table_cell(train, train->label, predicted->label),
                   smote_real(predictions.scores[places[number] * holdout.class_count + positive]));
    }
    return report;
}

#define HOLDOUT_PARAMETERS \
    TAKES_TABLE(train), TAKES_TABLE(test), TAKES_LABEL(read), TAKES_MODEL(trial), \
        TAKES_POSITIVE(trial), TAKES_SEED(trial.seed), TAKES_ROLES_AND_FILTER(read)

const SmoteFunction EVALUATE_FUNCTION = {
    .name = "smote_evaluate",
    .summary = "Trains a model on one table and measures it on another",
    .shape = SMOTE_REPORT,
    PARAMETERS(HOLDOUT_PARAMETERS),
    .fields = EVALUATE_FIELDS,
    .run = evaluate,
};

const SmoteFunction ROC_FUNCTION = {
    .name = "smote_roc",
    .summary = "Trains a model on one table and gives its ROC curve on another",
    .shape = SMOTE_REPORT,
    PARAMETERS(HOLDOUT_PARAMETERS),
    .fields = ROC_FIELDS,
    .run = roc,
};

const SmoteFunction SCORES_FUNCTION = {
    .name = "smote_scores",
    .summary = "Trains a model on one table and scores each row of another",
    .shape = SMOTE_REPORT,
    PARAMETERS(HOLDOUT_PARAMETERS),
    .fields = SCORES_FIELDS,
    .run = scores,
};
