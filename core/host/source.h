/* A table or view as a host presents it, and the optional abilities that it may have. */
#ifndef SMOTE_SOURCE_H
#define SMOTE_SOURCE_H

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
    int scale;          /* digits after the point */
    size_t max_length;  /* of text; 0 for any */
    size_t enum_size;   /* the values that the type has; 0 if unknown */
    int64_t step;       /* valid ticks are multiples of this; 0 for any */
    double unit;        /* microseconds in a tick, or a coin's worth; 0 for 1 */
    double least, most; /* the numbers that its type holds; both 0 if any */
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

/* Tables that users keep hold this text, so it never changes. */
#define SMOTE_OVERSAMPLED_MARK "smote: over-sampled"

typedef struct SmoteSource SmoteSource;

/* For a source that can filter and count by itself, so that fewer of its rows need be fetched. */
typedef struct SmoteNarrowing {
    /* Whether scans give the same rows each time, and can be limited by this column. */
    bool (*can_narrow)(SmoteSource *source, size_t label);
    /* Gives rows of a value and how many hold it. A value may come more than once. */
    void (*count_values)(SmoteSource *source, size_t column, SmoteScan *scan);
    /* Whether two rows hold one value. May cost less than counting them all. */
    bool (*has_repeat)(SmoteSource *source, size_t column);
    /* As count_values(), for NULL, '' and about one in `one_in` of the other values of a text
     * column. They are chosen by a hash that ignores letter case and padding. */
    void (*sample_values)(SmoteSource *source, size_t column, size_t one_in, SmoteScan *scan);
    /* For a column of integers, gives rows of a least value, a greatest and a count of values. */
    void (*measure_range)(SmoteSource *source, size_t column, SmoteScan *scan);
} SmoteNarrowing;

/* For a source with packed columns. */
typedef struct SmoteArrays {
    const SmoteValue *(*unpack)(SmoteSource *source, size_t column, SmoteValue packed,
                                size_t *count);
    /* `like` with its elements replaced by these numbers, except where they are NULL. */
    SmoteValue (*pack)(SmoteSource *source, size_t column, const SmoteValue *elements,
                       SmoteValue like);
} SmoteArrays;

/* For a host whose types have their own text and JSON forms. */
typedef struct SmotePrinting {
    SmoteValue (*to_text)(SmoteSource *source, size_t column, SmoteValue value);
    /* Prints a number as the host's own JSON has it, or returns 0 to leave it to append_json().
     * Workers call this one, so it may neither fail nor allocate. */
    size_t (*print_number)(const SmoteSource *source, size_t column, SmoteValue number,
                           char text[SMOTE_NUMBER_CAPACITY]);
    /* Returns false to leave a value to the core. */
    bool (*append_json)(SmoteSource *source, size_t column, SmoteValue value, SmoteText *json);
} SmotePrinting;

/* It has the caller's filter built in. What a callback returns lasts until the next call for the
 * same column. */
struct SmoteSource {
    const char *name;
    const SmoteColumn *columns;
    size_t column_count;
    bool has_rowid; /* a scanned row ends with it */
    bool remote;
    bool oversampled; /* smote_into has marked it with SMOTE_OVERSAMPLED_MARK */
    bool rereadable;  /* a stored table, which it is harmless to open and scan again */

    void (*scan)(SmoteSource *source, SmoteScan *scan);
    /* Whether values with different bytes may be equal(), as under a collation. */
    bool (*compares_loosely)(SmoteSource *source, size_t column);
    bool (*equal)(SmoteSource *source, size_t column, SmoteValue a, SmoteValue b);

    /* The rest may be NULL. */

    /* A hash that is the same for values that are equal(), which saves most calls to that. */
    uint64_t (*equality_hash)(SmoteSource *source, size_t column, SmoteValue value);
    /* Fails unless a synthetic row is valid in the columns' types. */
    void (*check_row)(SmoteSource *source, const SmoteValue *row);
    const struct SmoteConstraints *constraints; /* see host/constraints.h */
    const SmoteNarrowing *narrowing;
    const SmoteArrays *arrays;
    const SmotePrinting *printing;
};

#endif
