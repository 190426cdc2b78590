/* What a sampler's file includes. It defines one function on a Sample, and describes it. */
#ifndef SMOTE_SAMPLER_H
#define SMOTE_SAMPLER_H

#include "features/space.h"
#include "read/read.h"
#include "rules/rules.h"
#include "samplers/small_classes.h"

enum {
    EMIT_ALL,
    EMIT_SYNTHETIC,
    EMIT_REMOVED
};

/* The first member, named `common`, of each sampler's Options. What it does not take is zero. */
typedef struct SamplerOptions {
    const char *source, *partition_by;
    ReadOptions read;
    Balance balance;
    int64_t seed;
    int emit, scale, rules, small_classes;
} SamplerOptions;

static inline const SamplerOptions *sampler_options(const Options *options)
{
    return (const SamplerOptions *)options;
}

/* A partition has all of the table's classes, but rows of only some. */
static inline size_t count_classes_present(const Sample *sample)
{
    size_t count = 0;
    for (size_t i = 0; i < sample->table->class_count; i++)
        count += sample->class_sizes[i] > 0;
    return count;
}

#define SOURCE PARAMETER_IN(common, source, TEXT, .required = true)
#define SOURCE_AND_LABEL SOURCE, TAKES_LABEL(common.read)
#define RATIO TAKES_RATIO(common.balance)
#define RANDOM_SEED TAKES_SEED(common.seed)
#define EMIT \
    PARAMETER_IN(common, emit, CHOICE, .default_text = "all", \
                 CHOICES("all", "synthetic", "removed"))
#define COUNTS TAKES_COUNTS(common.balance)
#define SCALE TAKES_SCALE(common.scale)
#define ROLES_AND_FILTER TAKES_ROLES_AND_FILTER(common.read)
#define RULES PARAMETER_IN(common, rules, CHOICE, .default_text = "all", CHOICES("all", "none"))
#define PARTITION_BY PARAMETER_IN(common, partition_by, TEXT)
#define SMALL_CLASSES \
    PARAMETER_IN(common, small_classes, CHOICE, .default_text = "error", \
                 CHOICES("error", "copy", "skip"))
#define INTERPOLATION_OPTIONS \
    RATIO, RANDOM_SEED, EMIT, COUNTS, SCALE, ROLES_AND_FILTER, RULES, PARTITION_BY, SMALL_CLASSES

extern const SmoteField SAMPLER_FIELDS[];

#define SAMPLER(function) .shape = SMOTE_SAMPLER, .fields = SAMPLER_FIELDS, .resample = function
#define OVERSAMPLER(function) SAMPLER(function), .oversamples = true

#endif
