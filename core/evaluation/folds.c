#include "evaluation/folds.h"

#include "profile/targets.h"
#include "sample/shuffle.h"

const SmoteParameter OPTION_FOLDS =
    PARAMETER(folds, INTEGER, .default_text = "5", .least = 2, .most = MAX_FOLDS);

static void check_class_sizes(const Table *table, const size_t *sizes, size_t folds)
{
    require_several_classes(table, sizes, false);
    ClassId smallest = smallest_class(table, sizes);
    if (sizes[smallest] < folds)
        smote_fail(table->job, SMOTE_BAD_DATA,
                   "class %s has %zu row%s, too few for %zu folds" SMOTE_REMEDY
                   "Each fold needs a row of each class. Lower folds, or leave the class out with "
                   "filter.",
                   table_quote_class(table, smallest), sizes[smallest],
                   sizes[smallest] == 1 ? "" : "s", folds);
}

Folds folds_deal(const Table *table, const SmoteOptions *options)
{
    SmoteJob *job = table->job;
    require_examples(table);
    positive_class(table, options); /* a misspelt one is refused before the work */
    Folds folds = {.table = table,
                   .options = options,
                   .count = (size_t)options->folds,
                   .of_row = SMOTE_NEW(job, uint8_t, table->row_count)};
    const Sample *all = sample_new(table);
    check_class_sizes(table, all->class_sizes, folds.count);
    folds.whole = frame_load(all, NULL);

    SmoteMark mark = smote_mark(job);
    /* Each class is dealt on from where the last one ends, so the folds' sizes are even too. */
    size_t *dealt = SMOTE_NEW(job, size_t, table->class_count);
    for (size_t i = 1; i < table->class_count; i++)
        dealt[i] = dealt[i - 1] + all->class_sizes[i - 1];
    size_t count;
    const uint32_t *rows = sample_shuffled(all, options->seed, &count);
    for (size_t i = 0; i < count; i++) {
        smote_check_step(job, i);
        ClassId class_id = table->row_classes[rows[i]];
        if (class_id != NO_CLASS)
            folds.of_row[rows[i]] = (uint8_t)(dealt[class_id]++ % folds.count);
    }
    smote_release(job, mark);
    return folds;
}

typedef struct Resampling {
    const Method *method;
    Sample *sample;
} Resampling;

static void resample(SmoteJob *job, void *argument)
{
    const Resampling *resampling = argument;
    method_apply(resampling->method, resampling->sample);
}

/* A sampler's complaint about a class's size would puzzle one who knows only the whole table. */
static void resample_fold(SmoteJob *job, const Method *method, Sample *train)
{
    const SmoteError *error = smote_try(job, resample, &(Resampling){method, train});
    if (!error)
        return;
    if (error->status != SMOTE_BAD_DATA || !error->remedy)
        smote_reraise(job);
    smote_fail(job, SMOTE_BAD_DATA, "%s",
               smote_format(job, "%s fails on a training fold: %s" SMOTE_REMEDY "%s",
                            method->sampler->name, error->message, error->remedy));
}

Trial folds_try(const Folds *folds, size_t fold, const Method *method)
{
    const Table *table = folds->table;
    Sample *train = sample_new(table), *test = sample_new(table);
    for (size_t row = 0; row < table->row_count; row++) {
        smote_check_step(table->job, row);
        sample_drop(folds->of_row[row] == fold ? train : test, row);
    }
    resample_fold(table->job, method, train);
    return trial_run(frame_derive(folds->whole, train), frame_derive(folds->whole, test),
                     folds->options);
}
