/* SMOTE, for the samplers that build on it. */
#ifndef SMOTE_SMOTE_H
#define SMOTE_SMOTE_H

#include "samplers/sampler.h"

void smote_grow(Sample *sample, const SamplerOptions *options, size_t k);

#endif
