/* Runs a sampler on its source, to return the rows or to write them. */
#ifndef SMOTE_PLAN_H
#define SMOTE_PLAN_H

#include "call/call.h"

typedef struct SamplerCall {
    SmoteJob *job;
    const SmoteFunction *sampler;
    const Options *options;
    bool provenance; /* the rows say who their parents are */
} SamplerCall;

/* Reads no row. */
SmoteSource *plan_describe_source(const SamplerCall *call);
SmoteResult *plan_return_rows(const SamplerCall *call, SmoteForm form);
/* The target has been checked. Returns the number of rows written. */
int64_t plan_write_rows(const SamplerCall *call, SmoteTarget *target);

#endif
