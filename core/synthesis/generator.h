/* An endless supply of candidate rows for each class. Each depends on its number alone. */
#ifndef SMOTE_GENERATOR_H
#define SMOTE_GENERATOR_H

#include "synthesis/population.h"

enum {
    GENERATOR_BLEND,
    GENERATOR_SMOTE
};

typedef struct Generator Generator;

/* For the classes whose target is not 0, each of which has at least a crowd of rows. */
Generator *generator_new(const Population *population, const size_t *targets, uint64_t stream,
                         int kind, size_t k);

/* Row i is candidate `numbers[i]` of class `classes[i]`. The batch borrows both lists. */
Batch *generator_batch(const Generator *generator, const ClassId *classes, const uint64_t *numbers,
                       size_t count);

#endif
