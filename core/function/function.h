/* A SQL function's name, parameters and result. The hosts know the functions only by these. */
#ifndef SMOTE_FUNCTION_H
#define SMOTE_FUNCTION_H

#include "host/host.h"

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
    size_t offset; /* of its field in the function's Options */
    bool required, names_table;
    const char *default_text; /* or NULL */
    double least, most;
    bool least_excluded, most_excluded;
    const char *const *choices; /* ends with NULL */
} SmoteParameter;

typedef enum SmoteShape {
    SMOTE_SAMPLER, /* rows of `fields`, or of the source's own columns */
    SMOTE_REPORT,  /* rows of `fields` */
    SMOTE_SCALAR,  /* one row of one field */
    SMOTE_WRITER,  /* a scalar that writes a table, through the host's writer */
} SmoteShape;

/* A function's checked arguments. The file that implements a function defines its own. */
typedef struct Options Options;
struct Sample;

enum {
    SMOTE_MAX_PARAMETERS = 24
};

typedef struct SmoteFunction {
    const char *name;
    const char *summary;
    SmoteShape shape;
    const SmoteParameter *parameters[SMOTE_MAX_PARAMETERS + 1]; /* ends with NULL */
    size_t options_size;
    const SmoteField *fields; /* ends with a NULL name */

    /* A sampler has resample(), and every other function run(). */
    void (*resample)(struct Sample *sample, const Options *options);
    SmoteResult *(*run)(SmoteJob *job, const Options *options);
    bool oversamples; /* adds rows made from those that it keeps */
    bool keeps_no_real_row;
    bool needs_only_grown_classes;
    bool label_may_be_continuous, label_is_continuous; /* as in ReadOptions */
} SmoteFunction;

#define SMOTE_NO_PARAMETER SIZE_MAX

/* For the rows of a catalogue. */
#define DECLARE_FUNCTION(NAME) extern const SmoteFunction NAME##_FUNCTION;
#define LIST_FUNCTION(NAME) &NAME##_FUNCTION,

size_t smote_parameter_count(const SmoteFunction *function);
/* Its place, whatever the letter case; or SMOTE_NO_PARAMETER. */
size_t smote_find_parameter(const SmoteFunction *function, const char *name);
size_t smote_field_count(const SmoteField *fields);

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
const Options *smote_check_arguments(SmoteJob *job, const SmoteArguments *arguments);

#endif
