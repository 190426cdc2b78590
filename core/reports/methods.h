/* The option `methods`: samplers to set side by side, each with its own options. */
#ifndef SMOTE_METHODS_H
#define SMOTE_METHODS_H

#include "evaluation/folds.h"
#include "features/space.h"
#include "read/read.h"

/* The options of every report that sets methods side by side. */
typedef struct Comparison {
    const char *source, *methods;
    ReadOptions read;
    int scale;
} Comparison;

#define COMPARED_TABLE \
    PARAMETER_IN(comparison, source, TEXT, .required = true), TAKES_LABEL(comparison.read)
#define COMPARED_METHODS \
    PARAMETER_IN( \
        comparison, methods, TEXT, \
        .default_text = \
            "[\"none\", \"random_oversample\", \"smote\", \"adasyn\", \"borderline_smote\"]")
#define SCALE_ROLES_AND_FILTER \
    TAKES_SCALE(comparison.scale), TAKES_ROLES_AND_FILTER(comparison.read)

enum {
    MAX_METHODS = 24
};

typedef struct Method {
    const char *name;             /* with any options given, as in "smote (k=3)" */
    const SmoteFunction *sampler; /* NULL for "none" */
    const Options *options;
} Method;

typedef struct Methods {
    Method items[MAX_METHODS];
    size_t count;
} Methods;

/* A method that sets no seed or scale takes the call's. */
Methods methods_read(SmoteJob *job, const Comparison *call, int64_t seed);

void method_apply(const Method *method, Sample *sample);
/* Trains on the other folds, resampled by the method, and scores this one. */
Trial method_try(const Method *method, const Folds *folds, size_t fold);

#endif
