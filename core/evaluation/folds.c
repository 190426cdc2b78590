#include "evaluation/folds.h"

#include "profile/targets.h"
#include "sample/shuffle.h"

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

Folds folds_deal(const Table *table, size_t fold_count, const TrialOptions *options)
{
    SmoteJob *job = table->job;
    require_examples(table);
    positive_class(table, options); /* a misspelt one is refused before the work */
    Folds folds = {.table = table,
                   .options = options,
                   .count = fold_count,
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

static Sample *rows_of(const Folds *folds, size_t fold, bool held_out)
{
    Sample *sample = sample_new(folds->table);
    for (size_t row = 0; row < folds->table->row_count; row++) {
        smote_check_step(folds->table->job, row);
        if ((folds->of_row[row] == fold) != held_out)
            sample_drop(sample, row);
    }
    return sample;
}

Sample *folds_training_rows(const Folds *folds, size_t fold)
{
    return rows_of(folds, fold, false);
}

Trial folds_try(const Folds *folds, size_t fold, const Sample *train)
{
    return trial_run(frame_derive(folds->whole, train),
                     frame_derive(folds->whole, rows_of(folds, fold, true)), folds->options);
}
