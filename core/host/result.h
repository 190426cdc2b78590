/* The rows that a function returns. Its source has been read in full by then. */
#ifndef SMOTE_RESULT_H
#define SMOTE_RESULT_H

#include "host/source.h"

typedef enum SmoteFieldType {
    SMOTE_GIVES_TEXT,
    SMOTE_GIVES_JSON,
    SMOTE_GIVES_BOOLEAN,
    SMOTE_GIVES_INTEGER,
    SMOTE_GIVES_REAL,
    SMOTE_GIVES_CELL, /* a source's value, through to_text() if there is one; or a position */
} SmoteFieldType;

typedef struct SmoteField {
    const char *name;
    SmoteFieldType type;
} SmoteField;

typedef struct SmoteResult SmoteResult;
struct SmoteResult {
    /* Returns a row that lasts until the next, or NULL at the end. */
    const SmoteValue *(*next)(SmoteResult *result);
    size_t position; /* set it to 0 to start again */

    uint32_t unread_fields; /* a host may set a bit for each field that it will not look at */
    SmoteSource *source;    /* of a sampler's rows */
    bool synthetic;         /* whether a sampler made the last row */
};

#endif
