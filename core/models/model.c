#include "models/model.h"

#include "support/memory.h"

/* Renumbers the classes that have examples, and lists their former numbers in `present`. */
static Examples without_empty_classes(SmoteJob *job, const Examples *train, uint32_t *present)
{
    size_t count = train->inputs.points.count;
    bool seen[MODEL_MAX_CLASSES] = {false};
    for (size_t i = 0; i < count; i++)
        seen[train->classes[i]] = true;

    uint32_t renumbered[MODEL_MAX_CLASSES] = {0};
    uint32_t class_count = 0;
    for (uint32_t c = 0; c < train->class_count; c++) {
        renumbered[c] = class_count;
        if (seen[c])
            present[class_count++] = c;
    }
    uint32_t *classes = SMOTE_NEW(job, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        classes[i] = renumbered[train->classes[i]];
    return (Examples){train->inputs, classes, class_count};
}

double *model_scores(SmoteJob *job, ModelKind kind, const Examples *train, const Inputs *test,
                     uint64_t seed)
{
    size_t count = test->points.count;
    double *scores = SMOTE_NEW(job, double, count * train->class_count);
    SmoteMark mark = smote_mark(job);
    uint32_t present[MODEL_MAX_CLASSES] = {0};
    Examples dense = without_empty_classes(job, train, present);
    double *dense_scores = SMOTE_NEW(job, double, count *dense.class_count);

    if (kind == MODEL_FOREST)
        forest_scores(job, &dense, test, seed, dense_scores);
    else
        logistic_scores(job, &dense, test, dense_scores);

    for (size_t i = 0; i < count; i++) {
        smote_check_step(job, i);
        for (size_t c = 0; c < dense.class_count; c++)
            scores[i * train->class_count + present[c]] = dense_scores[i * dense.class_count + c];
    }
    smote_release(job, mark);
    return scores;
}
