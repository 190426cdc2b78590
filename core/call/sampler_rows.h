/* Runs a sampler on its source, and gives its rows in any of the forms. */
#ifndef SMOTE_SAMPLER_ROWS_H
#define SMOTE_SAMPLER_ROWS_H

#include "function/result.h"

/* With `provenance`, rows in the source's columns end with synthetic, base, neighbor and gap.
 * `target` is a writer's, or NULL. */
SmoteResult *sampler_rows(SmoteJob *job, const SmoteFunction *sampler, const SmoteOptions *options,
                          SmoteForm form, bool provenance, const char *target);

#endif
