/* The values that a category takes in the training rows, numbered from the commonest. */
#ifndef SMOTE_LEVELS_H
#define SMOTE_LEVELS_H

#include "models/model.h"
#include "support/hash_index.h"

typedef struct Levels {
    uint32_t count;
    uint32_t *sizes; /* rows, by level */
    HashIndex codes;
    uint32_t *of_code; /* by a code's number in `codes` */
} Levels;

/* One for each category. Levels of equal size are in order of first appearance. */
Levels *levels_learn(SmoteJob *job, const Inputs *train);

/* Returns `levels->count` for a code that training never saw. */
uint32_t level_of(const Levels *levels, uint32_t code);

#endif
