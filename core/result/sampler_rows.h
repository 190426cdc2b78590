/* Runs a sampler on its source, and gives its rows in any of the forms. */
#ifndef SMOTE_SAMPLER_ROWS_H
#define SMOTE_SAMPLER_ROWS_H

#include "result/result.h"

/* With `provenance`, rows in the source's columns end with synthetic, base, neighbor and gap. */
SmoteResult *sampler_rows(SmoteJob *job, const SmoteFunction *sampler, const SmoteOptions *options,
                          SmoteForm form, bool provenance);

#endif
