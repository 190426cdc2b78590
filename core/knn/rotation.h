/* Turns correlated columns so that the first few coordinates hold most of each distance. */
#ifndef SMOTE_KNN_ROTATION_H
#define SMOTE_KNN_ROTATION_H

#include "knn/kernel.h"

/*
 * Narrow points are rotated to all of their principal axes. That would cost too much for wide ones.
 * They become their projection on the leading axes, followed by what the projection leaves of each
 * coordinate, which preserves distances too.
 */
typedef struct Rotation {
    size_t width, axes, rotated_width; /* multiples of 4 */
    const float *to_axes, *from_axes;  /* matrices, stored a panel after another */
} Rotation;

/* Whether rotating would add little to the job, should it turn out to save nothing. */
bool rotation_is_affordable(size_t width, size_t references, size_t queries);

/* How many points rotation_fit() takes. */
size_t rotation_sample_size(size_t width);
/* Returns NULL if the sample is hardly correlated. */
const Rotation *rotation_fit(SmoteJob *job, const Kernel *kernel, const float *sample,
                             size_t width);

/* Rotates BLOCK points. Each result starts `stride` floats after the one before. */
void rotation_apply(const Rotation *rotation, const Kernel *kernel, const float *points,
                    float *results, size_t stride);

#endif
