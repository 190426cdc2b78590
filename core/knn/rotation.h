/* Turns correlated columns so that the first few coordinates hold most of each distance. */
#ifndef SMOTE_KNN_ROTATION_H
#define SMOTE_KNN_ROTATION_H

#include "support/job.h"

enum {
    ROTATION_SAMPLE = 512,
    MOST_ROTATED_WIDTH = 1024,
};

/* Whether rotating would add little to the job, should it turn out to save nothing. */
bool rotation_is_affordable(size_t width, size_t references, size_t queries);

/*
 * Returns an orthogonal matrix whose columns lie near the sample's principal axes, as panels of
 * `width` by PANEL, or NULL if the sample is hardly correlated.
 */
float *rotation_fit(SmoteJob *job, const float *sample, size_t count, size_t width);

#endif
