/* Running a sampler on a sample: on all of it, or with partition_by on each partition alone. */
#ifndef SMOTE_APPLY_H
#define SMOTE_APPLY_H

#include "samplers/sampler.h"

/* The sample has no synthetic rows yet. */
void sampler_apply(const SmoteFunction *sampler, Sample *sample, const Options *options);

#endif
