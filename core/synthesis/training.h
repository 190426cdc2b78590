/* The real rows that a generator learns from: labelled ones, with one row for each set of copies.
 */
#ifndef SMOTE_TRAINING_H
#define SMOTE_TRAINING_H

#include "synthesis/population.h"

/* A position is a place in `rows`. They come class by class, in an order that content decides. */
typedef struct Training {
    const Population *population;
    uint32_t *rows;
    size_t count;
    size_t *class_starts; /* one for each class, then `count` */
} Training;

Training training_of_all(const Population *population);

/* As many rows as the chain has use for: about 20,000, and at least 1,000 of each class. */
Training training_sample(const Training *all, uint64_t stream);

static inline size_t training_class_size(const Training *training, size_t class_id)
{
    return training->class_starts[class_id + 1] - training->class_starts[class_id];
}

static inline Features training_features(const Training *training, size_t position)
{
    return frame_features(training->population->frame, training->rows[position]);
}

#endif
