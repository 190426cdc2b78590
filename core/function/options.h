/* A call's checked arguments, and the parameters that several functions share. */
#ifndef SMOTE_OPTIONS_H
#define SMOTE_OPTIONS_H

#include "function/function.h"
#include "support/limits_of_use.h"

enum {
    EMIT_ALL,
    EMIT_SYNTHETIC,
    EMIT_REMOVED
};

enum {
    SCALE_STANDARD,
    SCALE_NONE
};

/* A field that the function does not take is zero. */
struct SmoteOptions {
    const char *source, *label_column;
    const char *counts, *roles, *filter;
    int64_t k, seed;
    double ratio;
    int emit, scale;

    /* Of single samplers. */
    int64_t m, kind, version;
    double beta, test_size;
    int classes, vote, part;
    const char *group_by;

    /* Of evaluation and plots. */
    const char *train, *test, *positive, *methods, *x, *y;
    int model;
    int64_t folds;

    /* Of synthetic tables and their reports. */
    const char *avoid, *released, *original, *holdout;
    double size, drop_closest;
    int generator;

    /* Of smote_into. */
    const char *target, *method, *method_options;
};

#define PARAMETER(field, takes, ...) \
    { \
        .name = #field, .type = SMOTE_TAKES_##takes, .offset = offsetof(SmoteOptions, field), \
        __VA_ARGS__ \
    }
#define CHOICES(...) \
    .choices = (const char *const[]) \
    { \
        __VA_ARGS__, NULL \
    }
#define NEIGHBOR_COUNT(field, by_default) \
    PARAMETER(field, INTEGER, .default_text = #by_default, .least = 1, .most = MAX_NEIGHBORS)

extern const SmoteParameter OPTION_SOURCE, OPTION_LABEL_COLUMN;
extern const SmoteParameter OPTION_K3, OPTION_K5, OPTION_M, OPTION_CLASSES;
extern const SmoteParameter OPTION_RATIO, OPTION_SEED, OPTION_EMIT, OPTION_COUNTS, OPTION_SCALE,
    OPTION_ROLES, OPTION_FILTER;

#define SOURCE_AND_LABEL &OPTION_SOURCE, &OPTION_LABEL_COLUMN
#define ROLES_AND_FILTER &OPTION_ROLES, &OPTION_FILTER
#define INTERPOLATION_OPTIONS \
    &OPTION_RATIO, &OPTION_SEED, &OPTION_EMIT, &OPTION_COUNTS, &OPTION_SCALE, ROLES_AND_FILTER

typedef struct JsonMember {
    const char *key;
    SmoteValue value;
} JsonMember;

typedef struct JsonMembers {
    JsonMember *members;
    size_t count;
} JsonMembers;

/* These fail, naming `option` and showing `example`, unless `json` has that shape. */
JsonMembers json_read_object(SmoteJob *job, const char *json, const char *option,
                             const char *example);
JsonMembers json_read_array(SmoteJob *job, const char *json, const char *option,
                            const char *example);

/* An argument as text: the value itself, or a number's digits. */
const char *argument_text(SmoteJob *job, SmoteValue value);
/* An argument as a number, or NULL if it neither is nor spells one. */
SmoteValue argument_number(const SmoteJob *job, SmoteValue value);

#endif
