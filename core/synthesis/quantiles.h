/* A quantity's distribution, blurred so that it shows no value that fewer than a crowd have. */
#ifndef SMOTE_QUANTILES_H
#define SMOTE_QUANTILES_H

#include "synthesis/variables.h"

/* The share of the distribution that one real row stands for. */
typedef struct QuantileStep {
    double from, to; /* equal if a crowd has the row's value */
    float score;     /* the row's normal score among all classes */
    bool whole;      /* it and the rows beside it have whole numbers, as most ages do */
} QuantileStep;

typedef struct Quantiles {
    const QuantileStep *steps; /* in rising order */
    size_t count;
} Quantiles;

/*
 * One for each class. A class in which less than a crowd have the quantity gets that of all
 * classes. Also writes each training row's normal score, or 0 if it lacks the quantity.
 */
Quantiles *quantiles_learn(const Variables *variables, const Variable *quantity, float *scores);

/* The value that `share`, in [0, 1), of the class lies below, and its normal score. */
static inline double quantiles_read(const Quantiles *quantiles, double share, float *score)
{
    double place = share * (double)quantiles->count;
    size_t index = SMOTE_MIN((size_t)place, quantiles->count - 1);
    const QuantileStep *step = &quantiles->steps[index];
    *score = step->score;
    double value = step->from + (place - (double)index) * (step->to - step->from);
    return step->whole ? rint(value) : value;
}

#endif
