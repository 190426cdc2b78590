#include "models/model.h"

#include <stdatomic.h>

#include "support/memory.h"

const Model *const MODELS[] = {&LOGISTIC_MODEL, &FOREST_MODEL, &BOOSTING_MODEL};

/* In nanoseconds: even the least training deserves a thread. */
static const double ANY_TRAINING_WORK = 1e12;

/* A fit to the classes that have examples, renumbered from 0. */
typedef struct DenseFit {
    const Model *model;
    Examples examples;
    uint32_t former_numbers[MODEL_MAX_CLASSES];
    void *fitted;
    atomic_bool taken; /* by a worker, or for good once it is complete */
} DenseFit;

static void drop_empty_classes(SmoteJob *job, const Exercise *exercise, DenseFit *fit)
{
    const Examples *train = &exercise->train;
    size_t count = train->inputs.points.count, sizes[MODEL_MAX_CLASSES] = {0};
    for (size_t i = 0; i < count; i++)
        sizes[train->classes[i]]++;

    uint32_t renumbered[MODEL_MAX_CLASSES] = {0}, class_count = 0;
    for (uint32_t c = 0; c < train->class_count; c++) {
        renumbered[c] = class_count;
        if (sizes[c])
            fit->former_numbers[class_count++] = c;
    }
    uint32_t *classes = SMOTE_NEW(job, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        classes[i] = renumbered[train->classes[i]];
    double *weights = exercise->balance_classes ? SMOTE_NEW(job, double, class_count) : NULL;
    for (size_t c = 0; weights && c < class_count; c++)
        weights[c] = (double)count / (double)(class_count * sizes[fit->former_numbers[c]]);
    fit->examples = (Examples){train->inputs, classes, class_count, weights};
}

typedef struct FitQueue {
    SmoteJob *job;
    DenseFit *fits;
    size_t count;
    atomic_size_t next;
} FitQueue;

static DenseFit *take_fit(FitQueue *queue)
{
    size_t first = atomic_fetch_add(&queue->next, 1);
    for (size_t i = 0; i < queue->count; i++) {
        DenseFit *fit = &queue->fits[(first + i) % queue->count];
        if (fit->fitted && !atomic_exchange(&fit->taken, true))
            return fit;
    }
    return NULL;
}

/*
 * Workers take turns at the fits, a step at a time, so that five fits keep two threads busy to the
 * end. Whoever releases an unfinished fit will find it again, unless another worker has taken it.
 */
static void train_in_turns(void *context, size_t task, int worker)
{
    FitQueue *queue = context;
    for (DenseFit *fit; !smote_stopping(queue->job, worker) && (fit = take_fit(queue));)
        if (fit->model->train(fit->fitted, worker))
            atomic_store(&fit->taken, false);
}

static void score_test_rows(SmoteJob *job, const DenseFit *fit, const Exercise *exercise)
{
    SmoteMark mark = smote_mark(job);
    size_t count = exercise->test.points.count, dense_count = fit->examples.class_count;
    double *dense = SMOTE_NEW(job, double, count *dense_count);
    if (fit->fitted)
        fit->model->predict(job, fit->fitted, &exercise->test, dense);
    for (size_t i = 0; i < count; i++) {
        smote_check_step(job, i);
        double *scores = exercise->scores + i * exercise->train.class_count;
        for (size_t c = 0; c < dense_count; c++)
            scores[fit->former_numbers[c]] = fit->fitted ? dense[i * dense_count + c] : 1;
    }
    smote_release(job, mark);
}

void model_run(SmoteJob *job, const Model *model, Exercise *exercises, size_t count, uint64_t seed)
{
    for (Exercise *exercise = exercises; exercise < exercises + count; exercise++)
        exercise->scores =
            SMOTE_NEW(job, double, exercise->test.points.count * exercise->train.class_count);
    SmoteMark mark = smote_mark(job);
    DenseFit *fits = SMOTE_NEW(job, DenseFit, count);
    smote_phase(job, "fitting a model", 0);
    for (size_t i = 0; i < count; i++) {
        fits[i].model = model;
        drop_empty_classes(job, &exercises[i], &fits[i]);
        if (fits[i].examples.class_count > 1)
            fits[i].fitted = model->fit(job, &fits[i].examples, seed);
    }
    if (model->train)
        smote_parallel(job, smote_workers(job, ANY_TRAINING_WORK), count, train_in_turns,
                       &(FitQueue){job, fits, count, 0});
    for (size_t i = 0; i < count; i++)
        score_test_rows(job, &fits[i], &exercises[i]);
    smote_release(job, mark);
}

double *model_scores(SmoteJob *job, const Model *model, const Examples *train, const Inputs *test,
                     uint64_t seed)
{
    Exercise exercise = {.train = *train, .test = *test};
    model_run(job, model, &exercise, 1, seed);
    return exercise.scores;
}
