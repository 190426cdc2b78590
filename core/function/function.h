/* Every SQL function: its name, parameters and result. Both hosts are generic over this. */
#ifndef SMOTE_CATALOG_H
#define SMOTE_CATALOG_H

#include "support/job.h"
#include "value/value.h"

typedef enum SmoteParameterType {
    SMOTE_TAKES_TEXT,
    SMOTE_TAKES_CHOICE, /* text, kept as its index in `choices` */
    SMOTE_TAKES_INTEGER,
    SMOTE_TAKES_SEED, /* an integer; without a default, it comes from the operating system */
    SMOTE_TAKES_REAL, /* NaN when absent */
} SmoteParameterType;

typedef struct SmoteParameter {
    const char *name;
    SmoteParameterType type;
    size_t offset; /* of its field in SmoteOptions */
    bool required;
    const char *default_text; /* or NULL */
    double least, most;
    bool least_excluded, most_excluded;
    const char *const *choices; /* ends with NULL */
} SmoteParameter;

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

typedef enum SmoteShape {
    SMOTE_SAMPLER, /* rows of `fields`, or of the source's own columns */
    SMOTE_REPORT,  /* rows of `fields` */
    SMOTE_SCALAR,  /* one row of one field */
    SMOTE_WRITER,  /* rows for the host to write into a new table, and count */
} SmoteShape;

typedef struct SmoteOptions SmoteOptions;
typedef struct SmoteResult SmoteResult;
struct Sample;

enum {
    SMOTE_MAX_PARAMETERS = 16,
    SMOTE_MAX_FIELDS = 16
};

typedef struct SmoteFunction {
    const char *name;
    const char *summary;
    SmoteShape shape;
    const SmoteParameter *parameters[SMOTE_MAX_PARAMETERS + 1]; /* ends with NULL */
    const SmoteField *fields;                                   /* ends with a NULL name */

    /* A sampler has resample(), and every other function run(). */
    void (*resample)(struct Sample *sample, const SmoteOptions *options);
    SmoteResult *(*run)(SmoteJob *job, const SmoteOptions *options);
    bool needs_only_grown_classes;
} SmoteFunction;

/* Ends with NULL. */
extern const SmoteFunction *const SMOTE_FUNCTIONS[];

/* NULL if there is none. */
const SmoteFunction *smote_find_function(const char *name);
size_t smote_parameter_count(const SmoteFunction *function);
size_t smote_field_count(const SmoteField *fields);

/* Fails, listing the samplers, if `name` is not one. */
const SmoteFunction *smote_find_sampler(SmoteJob *job, const char *name);

/* The arguments of one call, in the order of the parameters. Start with all but `function` zero. */
typedef struct SmoteArguments {
    const SmoteFunction *function;
    SmoteValue values[SMOTE_MAX_PARAMETERS]; /* NULL means the default */
    bool given[SMOTE_MAX_PARAMETERS];
    const char *also_takes; /* an option that the caller reads itself, for messages to list */
} SmoteArguments;

/* Both copy the value, and refuse an argument that is unknown or already given. */
void smote_give_argument(SmoteJob *job, SmoteArguments *arguments, size_t index, SmoteValue value);
void smote_name_argument(SmoteJob *job, SmoteArguments *arguments, const char *name,
                         SmoteValue value);

/* Checks every argument and fills in the defaults. */
SmoteOptions *smote_check_arguments(SmoteJob *job, const SmoteArguments *arguments);

#endif
