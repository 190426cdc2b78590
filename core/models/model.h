/* Classifiers, for judging a training table. No model outlives the call that scores with it. */
#ifndef SMOTE_MODEL_H
#define SMOTE_MODEL_H

#include "knn/knn.h"

enum {
    MODEL_MAX_CLASSES = 256
};

/* Rows of finite numbers and category codes. Results depend on their order, not on the codes. */
typedef struct Inputs {
    Points points;
    size_t numbers, categories;
} Inputs;

typedef struct Examples {
    Inputs inputs;
    const uint32_t *classes; /* by position */
    size_t class_count;
    const double *class_weights; /* what a row of each class weighs; NULL for 1 */
} Examples;

typedef struct Model {
    const char *title;
    /* Needs two classes or more, and an example of each. The examples must outlast the result. */
    void *(*fit)(SmoteJob *job, const Examples *train, uint64_t seed);
    /*
     * If not NULL, takes the fit a step further, and returns false once it is complete. It runs as
     * a task, so that several fits can advance side by side.
     */
    bool (*train)(void *fitted, int worker);
    /* Fills a row of class probabilities for each test row. No row affects another's. */
    void (*predict)(SmoteJob *job, const void *fitted, const Inputs *test, double *scores);
} Model;

extern const Model LOGISTIC_MODEL, FOREST_MODEL, BOOSTING_MODEL;

/* The choices of the option `model`, in the order of MODELS. */
#define MODEL_NAMES "logistic", "forest", "boosting"
extern const Model *const MODELS[];

/* Rows to learn from, and rows to score. */
typedef struct Exercise {
    Examples train; /* not empty; its class weights are ignored */
    Inputs test;
    bool balance_classes; /* so that each class weighs the same in all */
    double *scores;       /* the result: as from predict(), with 0 for a class without examples */
} Exercise;

/* Fits a model to each exercise, and scores its test rows. */
void model_run(SmoteJob *job, const Model *model, Exercise *exercises, size_t count, uint64_t seed);
/* The scores of a single exercise. */
double *model_scores(SmoteJob *job, const Model *model, const Examples *train, const Inputs *test,
                     uint64_t seed);

static inline double example_weight(const Examples *examples, size_t position)
{
    return examples->class_weights ? examples->class_weights[examples->classes[position]] : 1;
}

static inline const double *inputs_numbers(const Inputs *inputs, size_t position)
{
    return inputs->points.numbers + inputs->points.rows[position] * inputs->numbers;
}

/* For a walk over every position. Rows are scattered in memory, so it fetches a later one too. */
static inline const double *inputs_numbers_in_turn(const Inputs *inputs, size_t position)
{
    const size_t lead = 16;
    if (position + lead < inputs->points.count && inputs->numbers) {
        const double *later = inputs_numbers(inputs, position + lead);
        __builtin_prefetch(later);
        __builtin_prefetch(later + inputs->numbers / 2);
        __builtin_prefetch(later + inputs->numbers - 1);
    }
    return inputs_numbers(inputs, position);
}

static inline uint32_t inputs_code(const Inputs *inputs, size_t position, size_t category)
{
    return inputs->points.codes[inputs->points.rows[position] * inputs->categories + category];
}

#endif
