/* What smote_into asks of a host, in the order in which it asks. */
#ifndef SMOTE_WRITER_H
#define SMOTE_WRITER_H

#include "host/result.h"

typedef enum SmoteIfExists {
    SMOTE_IF_EXISTS_ERROR,
    SMOTE_IF_EXISTS_REPLACE,
    SMOTE_IF_EXISTS_APPEND,
} SmoteIfExists;

typedef struct SmoteTarget {
    /* These are known from the start. */
    const char *name, *source_name;
    SmoteIfExists if_exists;
    bool new_rows_only; /* no row of the source is written */
    bool exists;        /* set by the writer's check() */

    /* The rest are known once the source is read. Rows have its columns, then the extra fields. */
    SmoteSource *source;
    const bool *keys; /* for each of the source's columns: whether new rows have NULL for a key */
    bool oversampled; /* the host marks the table so, unless it is the source */
    const SmoteField *extra_fields;
    size_t extra_field_count;
    const char *const *comments; /* one for each column; NULL for none */
} SmoteTarget;

static inline size_t smote_target_width(const SmoteTarget *target)
{
    return target->source->column_count + target->extra_field_count;
}

enum {
    SMOTE_SOURCE_CHANGED = -1
};

typedef struct SmoteWriter {
    /* Fails if the target cannot be written, before any work is spent. */
    void (*check)(SmoteJob *job, SmoteTarget *target);
    void (*open)(SmoteJob *job, const SmoteTarget *target);
    /* Copies a rereadable source, as it was read, into a new table. Returns the rows, or
     * SMOTE_SOURCE_CHANGED; from then on the host keeps the source from changing. */
    int64_t (*copy_source)(SmoteJob *job, const SmoteTarget *target);
    /* Writes the rest of `rows`, completes the target, and returns how many those were. */
    int64_t (*write_rows)(SmoteJob *job, const SmoteTarget *target, SmoteResult *rows);
    bool copy_is_quicker; /* than writing the same rows from the core's memory */
} SmoteWriter;

#endif
