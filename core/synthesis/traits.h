/*
 * What a synthetic row takes as it is from one real row, its donor: a category, a one-hot group,
 * or whether a column's numbers are missing. A trait is given out only if a crowd has it.
 */
#ifndef SMOTE_TRAITS_H
#define SMOTE_TRAITS_H

#include "sample/parents.h"
#include "synthesis/population.h"

#define NO_DONOR UINT32_MAX

/* Arrays have a place for each point, and are NULL if they would say nothing. */
typedef struct Trait {
    size_t leader;             /* the first column of those that are drawn as one */
    const bool *rare;          /* fewer than a crowd have the point's value */
    const uint32_t *fallbacks; /* for each class, if any value is rare: a donor, or NO_DONOR */
    /* Fewer than a crowd have all its categories; or, for numbers, its pattern of gaps. */
    const bool *rare_together;
    const uint32_t *spellers; /* the point itself, or one that writes its value in a commoner way */
} Trait;

/* One for each column. Parent i is point i, and `classes` lists the points of each class. */
Trait *traits_learn(const Population *population, const Parents *parents, const Points *classes);

#endif
