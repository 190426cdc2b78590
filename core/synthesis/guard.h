/*
 * Telling the candidates that copy a real row, or as good as copy one. It hashes and never
 * searches, so its time grows in step with the rows.
 */
#ifndef SMOTE_GUARD_H
#define SMOTE_GUARD_H

#include "synthesis/population.h"

typedef struct Guard Guard;

typedef enum Likeness {
    LIKE_NO_ONE,
    LIKE_A_CROWD, /* it equals a row that a crowd of its class share, and so points at no one */
    LIKE_SOMEONE,
} Likeness;

/* `avoided` has more real rows, in the population's codes; or it is NULL. */
Guard *guard_new(const Population *population, const Frame *avoided);

Likeness guard_judge(Guard *guard, Features candidate, ClassId class_id);

/* The population's rows, then the avoided ones, with their rare categories as a release would show
 * them. Unmasked, a row with a name in it is far from a candidate that copies everything else. */
Features guard_masked_row(Guard *guard, size_t row);
size_t guard_row_count(const Guard *guard);

/* Of the population's rows and labels, in any order. */
uint64_t guard_fingerprint(const Guard *guard);

#endif
