/* What a sampler's file includes. It defines one function on a Sample, and describes it. */
#ifndef SMOTE_SAMPLER_H
#define SMOTE_SAMPLER_H

#include "features/space.h"
#include "function/options.h"
#include "profile/targets.h"

extern const SmoteField SAMPLER_FIELDS[];

#define SAMPLER(function) .shape = SMOTE_SAMPLER, .fields = SAMPLER_FIELDS, .resample = function

/* The samplers that others build on. */
void smote(Sample *sample, const SmoteOptions *options);
void tomek_links(Sample *sample, const SmoteOptions *options);
void edited_nn(Sample *sample, const SmoteOptions *options);

enum {
    CLASSES_NOT_MINORITY,
    CLASSES_ALL
};

#endif
