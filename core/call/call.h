/* Finding a SQL function in the catalogue, and running it. */
#ifndef SMOTE_CALL_H
#define SMOTE_CALL_H

#include "function/function.h"

/* Counts from 0, samplers first. The place after the last holds NULL. */
const SmoteFunction *smote_function_at(size_t index);
/* NULL if there is none. */
const SmoteFunction *smote_find_function(const char *name);

typedef enum SmoteForm {
    SMOTE_FORM_FIELDS,  /* the function's own */
    SMOTE_FORM_COLUMNS, /* the source's, for a sampler */
} SmoteForm;

SmoteResult *smote_run(SmoteJob *job, const SmoteArguments *arguments, SmoteForm form);

/* Checks all that can be checked of a sampler's call without reading rows. Returns its source. */
SmoteSource *smote_describe(SmoteJob *job, const SmoteArguments *arguments);

#endif
