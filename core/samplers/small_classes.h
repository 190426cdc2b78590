/* The option small_classes: what becomes of a class that is to grow, but has only one row. */
#ifndef SMOTE_SMALL_CLASSES_H
#define SMOTE_SMALL_CLASSES_H

#include "sample/sample.h"

enum {
    SMALL_CLASSES_ERROR,
    SMALL_CLASSES_COPY,
    SMALL_CLASSES_SKIP
};

/* A method that needs a neighbour, or a spread, cannot grow such a class. */
static inline bool class_is_too_small(const Sample *sample, const size_t *targets, size_t class_id)
{
    return sample->class_sizes[class_id] == 1 && targets[class_id] > 1;
}

/* If there are any, fails with a list of them. */
void small_classes_refuse(const Sample *sample, const size_t *targets);

/* Brings each to its target with copies of its row. */
void small_classes_copy(Sample *sample, const size_t *targets);

#endif
