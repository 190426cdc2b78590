#include "call/call.h"

#include "samplers/catalog.h"

/* All but the samplers. Each is defined, as NAME_FUNCTION, in the file that implements it. */
#define EACH_FUNCTION(ROW) \
    ROW(INTO) \
    ROW(CLASSES) \
    ROW(COLUMNS) \
    ROW(RULES) \
    ROW(BORDERLINE_CATEGORIES) \
    ROW(EVALUATE) \
    ROW(ROC) \
    ROW(SCORES) \
    ROW(COMPARE) \
    ROW(NEAREST_REAL) \
    ROW(AUDIT) \
    ROW(PLOT) \
    ROW(PLOT_ROC) \
    ROW(PLOT_PR) \
    ROW(METHODS) \
    ROW(VERSION)

EACH_FUNCTION(DECLARE_FUNCTION)

static const SmoteFunction *const FUNCTIONS[] = {EACH_FUNCTION(LIST_FUNCTION) NULL};

const SmoteFunction *smote_function_at(size_t index)
{
    size_t samplers = 0;
    while (SMOTE_SAMPLERS[samplers])
        samplers++;
    return index < samplers ? SMOTE_SAMPLERS[index] : FUNCTIONS[index - samplers];
}

const SmoteFunction *smote_find_function(const char *name)
{
    const SmoteFunction *function;
    for (size_t i = 0; (function = smote_function_at(i)); i++)
        if (smote_same_word(name, strlen(name), function->name))
            break;
    return function;
}
