/* Two classifiers, for judging a training table. No model outlives the call that scores with it. */
#ifndef SMOTE_MODEL_H
#define SMOTE_MODEL_H

#include "knn/knn.h"

enum {
    MODEL_MAX_CLASSES = 256
};

typedef enum ModelKind {
    MODEL_LOGISTIC,
    MODEL_FOREST
} ModelKind;

/* Rows of finite numbers and category codes. Results depend on their order, not on the codes. */
typedef struct Inputs {
    Points points;
    size_t numbers, categories;
} Inputs;

typedef struct Examples {
    Inputs inputs;
    const uint32_t *classes; /* by position */
    size_t class_count;
} Examples;

/*
 * Learns from `train`, which is not empty, and returns a row of class probabilities for each of
 * `test`. A class without examples scores 0. No test row affects another's scores.
 */
double *model_scores(SmoteJob *job, ModelKind kind, const Examples *train, const Inputs *test,
                     uint64_t seed);

/* The models themselves need an example of each class. They fill in `scores`. */
void logistic_scores(SmoteJob *job, const Examples *train, const Inputs *test, double *scores);
void forest_scores(SmoteJob *job, const Examples *train, const Inputs *test, uint64_t seed,
                   double *scores);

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
