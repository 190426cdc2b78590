/* A sample's rows, in the form that was asked for. */
#ifndef SMOTE_SAMPLER_ROWS_H
#define SMOTE_SAMPLER_ROWS_H

#include "call/call.h"
#include "sample/sample.h"

/* With `provenance`, rows in the source's columns end with synthetic, base, neighbor and gap. */
SmoteResult *sampler_rows(const Sample *sample, int emit, SmoteForm form, bool provenance);

#endif
