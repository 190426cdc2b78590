/* The bounds that a column's numbers keep to: never negative, at most 100. */
#ifndef SMOTE_RANGE_H
#define SMOTE_RANGE_H

#include "rules/kinds.h"

typedef struct Range {
    Rule rule;
    double least, most; /* an infinity for no bound */
    SmoteValue example;
} Range;

void find_range(Learner *learner, size_t column);

static inline bool range_includes(const Range *range, double number)
{
    return number >= range->least && number <= range->most;
}

/* Mirrors a number at the bound that it passes. Clipping would pile numbers up there. */
static inline double range_reflect(const Range *range, double number)
{
    if (number < range->least)
        return range->least + (range->least - number);
    return number > range->most ? range->most - (number - range->most) : number;
}

#endif
