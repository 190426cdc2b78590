/* The list of samplers. */
#ifndef SMOTE_CATALOG_H
#define SMOTE_CATALOG_H

#include "function/function.h"

/* Ends with NULL. */
extern const SmoteFunction *const SMOTE_SAMPLERS[];

/* Fails, listing the samplers, if `name` is not one. */
const SmoteFunction *find_sampler(SmoteJob *job, const char *name);

#endif
