/*
 * What the core asks of a database. Callbacks run on the calling thread, so they may fail, through
 * smote_fail() or the host's own jump.
 */
#ifndef SMOTE_HOST_H
#define SMOTE_HOST_H

#include "host/writer.h"

typedef enum SmoteJsonShape {
    SMOTE_JSON_OTHER, /* a scalar, or not JSON at all */
    SMOTE_JSON_ARRAY,
    SMOTE_JSON_OBJECT,
} SmoteJsonShape;

/* `key` is NULL in an array. A value that is itself an array or object comes as its JSON text. */
typedef void SmoteJsonVisitor(void *context, const char *key, SmoteValue value);

/* One temporary file, which is gone when the job ends. Writes append. */
typedef struct SmoteSpill {
    void (*write)(SmoteJob *job, const char *bytes, size_t size, int64_t offset);
    void (*read)(SmoteJob *job, char *bytes, size_t size, int64_t offset);
    /* For a host that gives stored forms, which are all that the file holds of their values. */
    void (*expand)(SmoteJob *job, const char *stored_form, char *bytes, size_t size);
} SmoteSpill;

/* A job's owner starts with one of these. */
typedef struct SmoteHost {
    SmoteSource *(*open_source)(SmoteJob *job, const char *name, const char *filter);
    /* Visits the members in order, repeated keys included. */
    SmoteJsonShape (*read_json)(SmoteJob *job, const char *json, SmoteJsonVisitor *visit,
                                void *context);

    const SmoteWriter *writer; /* only smote_into needs it */
    const SmoteSpill *spill;   /* NULL keeps all rows in memory */
    int64_t spilled;           /* the core's count of bytes written */
} SmoteHost;

static inline SmoteHost *smote_host(const SmoteJob *job)
{
    return smote_job_owner(job);
}

#endif
