/* SQL that calls any function of the catalogue, in any form, on the table t. The fuzzer's too. */
#ifndef SMOTE_TESTS_CALLS_H
#define SMOTE_TESTS_CALLS_H

#include <sqlite3.h>

#include "smote.h"

int sqlite3_smote_init(sqlite3 *db, char **message, const sqlite3_api_routines *api);

typedef enum Form {
    BY_NAME,
    AS_VIRTUAL_TABLE, /* temp.made */
    INTO_TABLE,       /* main.made */
    FORM_COUNT
} Form;

/* In a list, which ends with a NULL name. A function ignores those that it does not take. */
typedef struct Option {
    const char *name, *value;
} Option;

static inline bool has_form(const SmoteFunction *function, Form form)
{
    return form == BY_NAME || function->shape == SMOTE_SAMPLER ||
           (form == AS_VIRTUAL_TABLE && function->shape == SMOTE_REPORT);
}

static inline const char *value_for(const SmoteFunction *function, const SmoteParameter *parameter,
                                    const Option *options)
{
    for (; options->name; options++)
        if (strcmp(options->name, parameter->name) == 0)
            return options->value;
    if (strcmp(parameter->name, "label_column") == 0)
        return strcmp(function->name, "smoter") == 0 ? "y" : "label";
    if (!parameter->required)
        return NULL;
    if (strcmp(parameter->name, "test") == 0)
        return "held_out";
    return strcmp(parameter->name, "target") == 0 ? "made" : "t";
}

/* From sqlite3_malloc(). */
static inline char *call_sql(const SmoteFunction *function, Form form, const Option *options)
{
    sqlite3_str *list = sqlite3_str_new(NULL);
    for (const SmoteParameter *const *parameter = function->parameters; *parameter; parameter++) {
        if (form == INTO_TABLE && parameter < function->parameters + 2) /* source and label */
            continue;
        sqlite3_str_appendall(list, sqlite3_str_length(list) ? ", " : "");
        if (form == INTO_TABLE)
            sqlite3_str_appendf(list, "%Q, ", (*parameter)->name);
        sqlite3_str_appendf(list, "%Q", value_for(function, *parameter, options));
    }
    if (form == INTO_TABLE)
        return sqlite3_mprintf("SELECT smote_into('made', 't', %Q, %Q, json_object(%z))",
                               value_for(function, function->parameters[1], options),
                               function->name, sqlite3_str_finish(list));
    const char *format = "SELECT %s(%z)";
    if (form == AS_VIRTUAL_TABLE)
        format = "CREATE VIRTUAL TABLE temp.made USING %s(%z); SELECT * FROM made";
    else if (function->shape == SMOTE_SAMPLER || function->shape == SMOTE_REPORT)
        format = "SELECT * FROM %s(%z)";
    return sqlite3_mprintf(format, function->name, sqlite3_str_finish(list));
}

#endif
