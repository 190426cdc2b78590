/* The option `methods`: samplers to set side by side, each with its own options. */
#ifndef SMOTE_METHODS_H
#define SMOTE_METHODS_H

#include "sample/sample.h"

extern const SmoteParameter OPTION_METHODS;

enum {
    MAX_METHODS = 24
};

typedef struct Method {
    const char *name;             /* with any options given, as in "smote (k=3)" */
    const SmoteFunction *sampler; /* NULL for "none" */
    const SmoteOptions *options;
} Method;

typedef struct Methods {
    Method items[MAX_METHODS];
    size_t count;
} Methods;

/* A method that sets no seed or scale takes the call's. */
Methods methods_read(SmoteJob *job, const SmoteOptions *options);

void method_apply(const Method *method, Sample *sample);

#endif
