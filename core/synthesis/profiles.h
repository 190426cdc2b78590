/*
 * A profile is the numbers that stay the same over a group's rows, such as a customer's date of
 * birth and salary. Any two of them can single the group out, though no whole row is copied.
 */
#ifndef SMOTE_PROFILES_H
#define SMOTE_PROFILES_H

#include "synthesis/population.h"

typedef struct Profiles Profiles;

/* NULL unless the groups of some column have two such numbers. */
Profiles *profiles_find(const Population *population);

/*
 * Looks for two of the `numbers` that fewer than a crowd of groups have together, but some do.
 * Returns the feature of the one whose value is the rarer, or NO_FEATURE.
 */
size_t profiles_breach(Profiles *profiles, const double *numbers);

#endif
