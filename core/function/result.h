/* Running a function, and reading its rows. The source has been read in full by then. */
#ifndef SMOTE_RESULT_H
#define SMOTE_RESULT_H

#include "function/function.h"
#include "host/host.h"

typedef enum SmoteForm {
    SMOTE_FORM_FIELDS,  /* the function's own */
    SMOTE_FORM_COLUMNS, /* the source's, for a sampler */
} SmoteForm;

struct SmoteResult {
    /* Returns a row that lasts until the next, or NULL at the end. */
    const SmoteValue *(*next)(SmoteResult *result);
    size_t position; /* set it to 0 to start again */

    uint32_t unread_fields; /* a host may set a bit for each field that it will not look at */
    SmoteSource *source;    /* of a sampler's rows */

    /* For a writer. Its rows have the source's columns, then any `extra_fields`. */
    const char *target;
    const char *const *comments; /* for each of all those; NULL for none */
    const SmoteField *extra_fields;
    size_t extra_field_count;
    /* If not 0, the first this many rows are simply the source's. A host that can copy them
     * faster itself may do so, and start at this position. */
    size_t plain_source_rows;
    bool must_copy; /* they are not all there, since the host has start_writing() */
};

SmoteResult *smote_run(SmoteJob *job, const SmoteArguments *arguments, SmoteForm form);

/* Checks all that can be checked of a sampler's call without reading rows. Returns its source. */
SmoteSource *smote_describe(SmoteJob *job, const SmoteArguments *arguments);

#endif
