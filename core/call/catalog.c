#include "function/function.h"

#include "support/text.h"

/* Each is defined, as NAME_FUNCTION, in the file that implements it. */
#define EACH_FUNCTION(ROW) \
    ROW(SMOTE) \
    ROW(ADASYN) \
    ROW(BORDERLINE_SMOTE) \
    ROW(RANDOM_OVERSAMPLE) \
    ROW(RANDOM_UNDERSAMPLE) \
    ROW(NEAR_MISS) \
    ROW(TOMEK_LINKS) \
    ROW(EDITED_NN) \
    ROW(SMOTE_TOMEK) \
    ROW(SMOTE_ENN) \
    ROW(STRATIFIED_SPLIT) \
    ROW(SYNTHESIZE) \
    ROW(INTO) \
    ROW(CLASSES) \
    ROW(COLUMNS) \
    ROW(BORDERLINE_CATEGORIES) \
    ROW(EVALUATE) \
    ROW(ROC) \
    ROW(COMPARE) \
    ROW(NEAREST_REAL) \
    ROW(AUDIT) \
    ROW(PLOT) \
    ROW(PLOT_ROC) \
    ROW(VERSION)

#define DECLARE(NAME) extern const SmoteFunction NAME##_FUNCTION;
#define LIST(NAME) &NAME##_FUNCTION,

EACH_FUNCTION(DECLARE)

const SmoteFunction *const SMOTE_FUNCTIONS[] = {EACH_FUNCTION(LIST) NULL};

const SmoteFunction *smote_find_function(const char *name)
{
    for (const SmoteFunction *const *function = SMOTE_FUNCTIONS; *function; function++)
        if (smote_same_word(name, strlen(name), (*function)->name))
            return *function;
    return NULL;
}

const SmoteFunction *smote_find_sampler(SmoteJob *job, const char *name)
{
    const SmoteFunction *found = smote_find_function(name);
    if (found && found->shape == SMOTE_SAMPLER)
        return found;
    SmoteText samplers = smote_text(job);
    for (const SmoteFunction *const *function = SMOTE_FUNCTIONS; *function; function++)
        if ((*function)->shape == SMOTE_SAMPLER)
            smote_append_format(&samplers, "%s%s", samplers.size ? ", " : "", (*function)->name);
    smote_fail(job, SMOTE_BAD_ARGUMENT, "unknown method %s" SMOTE_REMEDY "The methods are %s.",
               smote_quote(job, name, strlen(name)), samplers.bytes);
}

size_t smote_parameter_count(const SmoteFunction *function)
{
    size_t count = 0;
    while (function->parameters[count])
        count++;
    return count;
}

size_t smote_field_count(const SmoteField *fields)
{
    size_t count = 0;
    while (fields[count].name)
        count++;
    return count;
}
