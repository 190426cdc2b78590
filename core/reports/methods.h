/* The option `methods`: samplers, each with its own options, and the alternatives to them. */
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
#define USUAL_SAMPLERS \
    "\"none\", \"random_oversample\", \"smote\", \"adasyn\", \"borderline_smote\""
#define COMPARED_METHODS(by_default) \
    PARAMETER_IN(comparison, methods, TEXT, .default_text = "[" by_default "]")
#define SCALE_ROLES_AND_FILTER \
    TAKES_SCALE(comparison.scale), TAKES_ROLES_AND_FILTER(comparison.read)

enum {
    MAX_METHODS = 24
};

typedef enum MethodKind {
    METHOD_NONE,
    METHOD_CLASS_WEIGHT,
    METHOD_THRESHOLD,
    METHOD_SAMPLER
} MethodKind;

typedef struct Method {
    MethodKind kind;
    const char *name;             /* with any options given, as in "smote (k=3)" */
    const SmoteFunction *sampler; /* NULL for the other kinds */
    const Options *options;
} Method;

typedef struct Methods {
    Method items[MAX_METHODS];
    size_t count;
} Methods;

/* A method that sets no seed or scale takes the call's. */
Methods methods_read(SmoteJob *job, const Comparison *call, int64_t seed);

void method_apply(const Method *method, Sample *sample);
/* Runs each trial, with its training rows resampled or weighted by the method. */
const Trial *method_try(const Method *method, const Folds *folds);

#endif
