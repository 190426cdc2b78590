/*
 * What the core asks of a database. These callbacks run on the calling thread, so they may fail,
 * through smote_fail() or the host's own jump.
 */
#ifndef SMOTE_HOST_H
#define SMOTE_HOST_H

#include "support/text.h"
#include "value/value.h"

/* What a column's declared type says of its values. */
typedef enum SmoteKind {
    SMOTE_KIND_ANY, /* nothing */
    SMOTE_KIND_INTEGER,
    SMOTE_KIND_FLOAT,
    SMOTE_KIND_DECIMAL, /* as text where a double would lose digits */
    SMOTE_KIND_MONEY,   /* an integer count of the smallest coin */
    SMOTE_KIND_TIME,    /* an integer count of ticks from 2000-01-01, or an infinity */
    SMOTE_KIND_BOOLEAN,
    SMOTE_KIND_ENUM,
    SMOTE_KIND_TEXT,
    SMOTE_KIND_UUID,
    SMOTE_KIND_OTHER,
} SmoteKind;

/* In rising order of precedence. */
typedef enum SmoteConstraint {
    SMOTE_UNCONSTRAINED,
    SMOTE_FOREIGN_KEY,
    SMOTE_KEY_PART, /* one of several columns in a primary key */
    SMOTE_UNIQUE,
    SMOTE_PRIMARY_KEY,
} SmoteConstraint;

typedef struct SmoteColumn {
    const char *name;
    const char *comment; /* or NULL */
    SmoteKind kind;
    SmoteConstraint constraint;
    bool packed; /* a blob that unpack() turns into values of `kind` */

    bool single_precision;
    bool has_scale;
    int scale;         /* digits after the point */
    size_t max_length; /* of text; 0 for any */
    size_t enum_size;  /* the values that the type has; 0 if unknown */
    int64_t step;      /* valid ticks are multiples of this; 0 for any */
    double unit;       /* microseconds in a tick, or a coin's worth; 0 for 1 */
} SmoteColumn;

typedef struct SmoteScan SmoteScan;
struct SmoteScan {
    /* The host fills `row`, then calls accept(), which copies it. */
    SmoteValue *row;
    void (*accept)(SmoteScan *scan);
    /* If `labels` is set, only rows whose column `label` equals one of them. */
    size_t label;
    const SmoteValue *labels;
    size_t label_count;
};

/* A table or view, with the caller's filter. What a method returns lasts until the next call for
 * the same column. */
typedef struct SmoteSource SmoteSource;
struct SmoteSource {
    const char *name;
    const SmoteColumn *columns;
    size_t column_count;
    bool has_rowid; /* a scanned row ends with it */
    bool remote;
    bool rereadable; /* a stored table, which it is harmless to open and scan again */

    void (*scan)(SmoteSource *source, SmoteScan *scan);
    /* Whether values with different bytes may be equal(), as under a collation. */
    bool (*compares_loosely)(SmoteSource *source, size_t column);
    bool (*equal)(SmoteSource *source, size_t column, SmoteValue a, SmoteValue b);

    /* The rest may be NULL. */

    /* The same for values that are equal(), which it spares most calls. */
    uint64_t (*equality_hash)(SmoteSource *source, size_t column, SmoteValue value);

    /* Whether scans give the same rows each time, and can be limited by this column. */
    bool (*can_narrow)(SmoteSource *source, size_t label);
    /* Gives rows of a value and how many hold it. A value may come more than once. */
    void (*count_values)(SmoteSource *source, size_t column, SmoteScan *scan);
    /* Whether two rows hold one value. May cost less than counting them all. */
    bool (*has_repeat)(SmoteSource *source, size_t column);

    const SmoteValue *(*unpack)(SmoteSource *source, size_t column, SmoteValue packed,
                                size_t *count);
    /* `like` with its elements replaced by these numbers, except where they are NULL. */
    SmoteValue (*pack)(SmoteSource *source, size_t column, const SmoteValue *elements,
                       SmoteValue like);
    /* Fails unless a synthetic row is valid in the columns' types. */
    void (*check_row)(SmoteSource *source, const SmoteValue *row);

    SmoteValue (*to_text)(SmoteSource *source, size_t column, SmoteValue value);
    /* Prints a number as the host's own JSON has it, or returns 0 to leave it to append_json().
     * Workers call this one, so it may neither fail nor allocate. */
    size_t (*print_number)(const SmoteSource *source, size_t column, SmoteValue number,
                           char text[SMOTE_NUMBER_CAPACITY]);
    /* Returns false to leave a value to the core. */
    bool (*append_json)(SmoteSource *source, size_t column, SmoteValue value, SmoteText *json);
};

typedef enum SmoteJsonShape {
    SMOTE_JSON_OTHER, /* a scalar, or not JSON at all */
    SMOTE_JSON_ARRAY,
    SMOTE_JSON_OBJECT,
} SmoteJsonShape;

/* `key` is NULL in an array. A value that is itself an array or object comes as its JSON text. */
typedef void SmoteJsonVisitor(void *context, const char *key, SmoteValue value);

/* A job's owner starts with one of these. */
typedef struct SmoteHost {
    SmoteSource *(*open_source)(SmoteJob *job, const char *name, const char *filter);
    /* Fails if a table of this name cannot be made, before any work is spent on it. */
    void (*check_target)(SmoteJob *job, const char *name);
    /* Visits the members in order, repeated keys included. */
    SmoteJsonShape (*read_json)(SmoteJob *job, const char *json, SmoteJsonVisitor *visit,
                                void *context);

    /* One temporary file, gone when the job ends. Writes append. NULL keeps all in memory. */
    void (*write_spill)(SmoteJob *job, const char *bytes, size_t size, int64_t offset);
    void (*read_spill)(SmoteJob *job, char *bytes, size_t size, int64_t offset);
    int64_t spilled; /* the core's count of bytes written */

    /*
     * Set by a host that is writing a table, and can copy a rereadable source into it without our
     * help. It may be run as an errand, on a SmoteResult that has no other rows yet.
     */
    void (*start_writing)(SmoteJob *job, void *result);
} SmoteHost;

static inline SmoteHost *smote_host(const SmoteJob *job)
{
    return smote_job_owner(job);
}

#endif
