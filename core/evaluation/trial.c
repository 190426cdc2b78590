#include "evaluation/trial.h"

#include "features/space.h"

const char *quote_table(const Table *table)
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

void check_class_count(const Table *table, size_t count)
{
    if (count > MODEL_MAX_CLASSES)
        smote_fail(table->job, SMOTE_OVER_LIMIT,
                   "label column %s has %zu classes, past a model's limit of %d" SMOTE_REMEDY
                   "Merge the rare ones with a view, or leave them out with filter.",
                   table_quote_column(table, table->label), count, MODEL_MAX_CLASSES);
}

Exercise exercise_from(Frame *train, Frame *test, size_t class_count)
{
    uint32_t *classes = SMOTE_NEW(train->sample->table->job, uint32_t, train->count);
    for (size_t i = 0; i < train->count; i++)
        classes[i] = train->ordered_classes[i];
    Exercise exercise = {.train = {frame_inputs(train), classes, class_count, NULL},
                         .test = frame_inputs(test)};
    Space space = space_learn(train, &exercise.train.inputs.points, SCALE_STANDARD);
    space_fill_missing(&space, test, &exercise.test.points);
    return exercise;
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
