/*
 * Numbers that stand for something other than a quantity: a heap of zeros, 999 for "never", codes.
 * They are never blended, and no new number lies between one of them and the next real number.
 */
#ifndef SMOTE_SPECIAL_VALUES_H
#define SMOTE_SPECIAL_VALUES_H

#include "rules/kinds.h"

typedef struct SpecialValue {
    double value;
    double below, above; /* the nearest real numbers, or infinities */
} SpecialValue;

typedef struct SpecialValues {
    Rule rule;
    SpecialValue *list; /* rising */
    size_t count;
    bool only; /* the column has no ordinary numbers */
    bool has_exceptions;
    SmoteValue example;
} SpecialValues;

/* Call it after find_precision(). */
void find_special_values(Learner *learner, size_t column);

bool special_values_include(const SpecialValues *special, double number);

/* `number`, unless it lies in the gap beside a special value; then the nearer end of that gap. */
double special_values_nearest(const SpecialValues *special, double number);

static inline bool special_values_allow(const SpecialValues *special, double number)
{
    return special_values_nearest(special, number) == number;
}

#endif
