#include "evaluation/trial.h"

#include "features/space.h"
#include "profile/targets.h"

static const char *quote_table(const Table *table)
{
    return smote_quote(table->job, table->source->name, strlen(table->source->name));
}

void require_examples(const Table *table)
{
    if (table->class_count == 0)
        smote_fail(table->job, SMOTE_BAD_DATA,
                   "%s has no row with a label" SMOTE_REMEDY "Check label_column and filter.",
                   quote_table(table));
    if (table->numbers + table->categories == 0)
        smote_fail(table->job, SMOTE_BAD_DATA,
                   "%s has no column of numbers, times or categories besides the label" SMOTE_REMEDY
                   "See the roles with smote_columns(), and change them with roles.",
                   quote_table(table));
}

Inputs frame_inputs(const Frame *frame)
{
    const Table *table = frame->sample->table;
    return (Inputs){frame_points(frame), table->numbers, table->categories};
}

static void check_class_count(const Table *table, size_t count)
{
    if (count > MODEL_MAX_CLASSES)
        smote_fail(table->job, SMOTE_OVER_LIMIT,
                   "label column %s has %zu classes, past a model's limit of %d" SMOTE_REMEDY
                   "Merge the rare ones with a view, or leave them out with filter.",
                   table_quote_column(table, table->label), count, MODEL_MAX_CLASSES);
}

/* Fills `numbers`, one for each class of `test`, and returns how many classes the two have. */
static size_t match_classes(const Table *train, const Table *test, uint32_t *numbers)
{
    size_t count = train->class_count;
    check_class_count(train, SMOTE_MAX(count, test->class_count));
    for (size_t i = 0; i < test->class_count; i++) {
        ClassId match = test == train ? (ClassId)i : table_find_class(train, test->classes[i].name);
        numbers[i] = match == NO_CLASS ? (uint32_t)count++ : match;
    }
    if (count == train->class_count + test->class_count)
        smote_fail(train->job, SMOTE_BAD_DATA,
                   "%s and %s share no class: one has %s where the other has %s" SMOTE_REMEDY
                   "Spell the labels alike in both.",
                   quote_table(train), quote_table(test), table_quote_class(train, 0),
                   table_quote_class(test, 0));
    check_class_count(train, count);
    return count;
}

/* By position. `numbers` renumbers them, unless it is NULL. */
static uint32_t *classes_in_order(const Frame *frame, const uint32_t *numbers)
{
    SmoteJob *job = frame->sample->table->job;
    uint32_t *classes = SMOTE_NEW(job, uint32_t, frame->count);
    for (size_t i = 0; i < frame->count; i++) {
        smote_check_step(job, i);
        ClassId class_id = frame->classes[frame->order[i]];
        classes[i] = numbers ? numbers[class_id] : class_id;
    }
    return classes;
}

Trial trial_run(Frame *train, Frame *test, const TrialOptions *options)
{
    const Table *table = train->sample->table;
    SmoteJob *job = table->job;
    require_several_classes(table, train->sample->class_sizes, false);
    uint32_t *class_numbers = SMOTE_NEW(job, uint32_t, test->sample->table->class_count);
    size_t class_count = match_classes(table, test->sample->table, class_numbers);

    Examples examples = {frame_inputs(train), classes_in_order(train, NULL), class_count, NULL};
    Inputs questions = frame_inputs(test);
    Space space = space_learn(train, &examples.inputs.points, SCALE_STANDARD);
    space_fill_missing(&space, test, &questions.points);

    const double *scores = model_scores(job, MODELS[options->model], &examples, &questions,
                                        (uint64_t)options->seed);
    frame_free_features(train);
    frame_free_features(test);
    return (Trial){train->count,
                   {scores, classes_in_order(test, class_numbers), test->count, class_count},
                   class_numbers};
}

ClassId positive_class(const Table *test, const TrialOptions *options)
{
    if (options->positive)
        return table_require_class(test, options->positive, "positive");
    /* A tie goes to the later label, since 1, true and yes all come last. */
    size_t smallest = 0;
    for (size_t i = 1; i < test->class_count; i++)
        if (test->classes[i].rows <= test->classes[smallest].rows)
            smallest = i;
    return (ClassId)smallest;
}

uint32_t measured_class(const Trial *trial, const Table *test, const TrialOptions *options)
{
    if (!options->positive && trial->predictions.class_count > 2)
        return EVERY_CLASS;
    return trial->class_numbers[positive_class(test, options)];
}
