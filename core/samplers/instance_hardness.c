/* Instance hardness threshold: Smith, Martinez and Giraud-Carrier (2014). */
#include "evaluation/folds.h"
#include "sample/shuffle.h"
#include "samplers/sampler.h"
#include "samplers/shrinking.h"
#include "support/sort.h"

struct Options {
    SamplerOptions common;
    int model;
    int64_t folds;
};

enum {
    OTHER_CLASSES = MODEL_MAX_CLASSES - 1
};

/* The same rows, with the classes from `first` on renumbered from 0 and all others made one. */
static const Sample *with_classes_from(const Sample *sample, size_t first)
{
    const Table *table = sample->table;
    ClassId *classes = SMOTE_NEW(table->job, ClassId, table->row_count);
    for (size_t row = 0; row < table->row_count; row++) {
        size_t own = table->row_classes[row];
        classes[row] = own < first ? OTHER_CLASSES : (ClassId)SMOTE_MIN(own - first, OTHER_CLASSES);
        if (own == NO_CLASS || !sample_has(sample, row))
            classes[row] = NO_CLASS;
    }
    return sample_new(table_with_classes(table, classes, MODEL_MAX_CLASSES));
}

/* Each row's probability of its own class. More classes than a model takes are scored in turns. */
static const double *score_rows(const Sample *sample, const Options *options)
{
    const Table *table = sample->table;
    const Model *model = MODELS[options->model];
    size_t folds = (size_t)options->folds;
    if (table->class_count <= MODEL_MAX_CLASSES)
        return out_of_fold_scores(sample, model, folds, options->common.seed);
    double *scores = SMOTE_NEW(table->job, double, table->row_count);
    for (size_t first = 0; first < table->class_count; first += OTHER_CLASSES) {
        SmoteMark mark = smote_mark(table->job);
        const Sample *some = with_classes_from(sample, first);
        const double *found = out_of_fold_scores(some, model, folds, options->common.seed);
        for (size_t row = 0; row < table->row_count; row++)
            if (sample_class(some, row) < OTHER_CLASSES)
                scores[row] = found[row];
        smote_release(table->job, mark);
    }
    return scores;
}

static void instance_hardness(Sample *sample, const Options *options)
{
    const Table *table = sample->table;
    SmoteMark mark = smote_mark(table->job);
    const size_t *targets =
        targets_for_shrinking(table, sample->class_sizes, &options->common.balance);
    if (memcmp(targets, sample->class_sizes, table->class_count * sizeof *targets) == 0)
        return;
    table_require_features(table);
    const double *scores = score_rows(sample, options);

    /* The hardest rows go first, and the shuffle settles ties. */
    size_t count;
    uint32_t *rows = sample_shuffled(sample, options->common.seed, &count);
    uint64_t *keys = SMOTE_NEW(table->job, uint64_t, count);
    for (size_t i = 0; i < count; i++)
        keys[i] = sort_key_of(scores[rows[i]]);
    sort_by_key(table->job, keys, rows, count);
    shrink_to_targets(sample, targets, rows, count);
    smote_release(table->job, mark);
}

const SmoteFunction INSTANCE_HARDNESS_FUNCTION = {
    .name = "instance_hardness",
    .summary = "Shrinks the large classes to the rows that a model classifies most surely",
    PARAMETERS(
        SOURCE_AND_LABEL, PARAMETER(model, CHOICE, .default_text = "forest", CHOICES(MODEL_NAMES)),
        TAKES_FOLDS(folds), RATIO, RANDOM_SEED, EMIT, COUNTS, ROLES_AND_FILTER, PARTITION_BY),
    SAMPLER(instance_hardness),
};
