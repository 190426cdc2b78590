/*
 * Declaring a function's parameters. Each names a field of the `struct Options` in the same file,
 * and does not compile unless that field has the right type.
 */
#ifndef SMOTE_PARAMETERS_H
#define SMOTE_PARAMETERS_H

#include "function/function.h"
#include "support/limits_of_use.h"

#define FIELD_OF_TEXT const char *
#define FIELD_OF_CHOICE int
#define FIELD_OF_INTEGER int64_t
#define FIELD_OF_SEED int64_t
#define FIELD_OF_REAL double

/* The arguments are paths of fields and names of types, which parentheses would break. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define PARAMETER_AT(path, sql_name, takes, ...) \
    (&(const SmoteParameter){.name = sql_name, \
                             .type = SMOTE_TAKES_##takes, \
                             .offset = _Generic(((Options *)0)->path, FIELD_OF_##takes \
                                                : offsetof(Options, path)), \
                             __VA_ARGS__})
#define PARAMETER(field, ...) PARAMETER_AT(field, #field, __VA_ARGS__)
/* For a field of `group`, a struct within the options that several functions share. */
#define PARAMETER_IN(group, field, ...) PARAMETER_AT(group.field, #field, __VA_ARGS__)
/* NOLINTEND(bugprone-macro-parentheses) */

#define PARAMETERS(...) .options_size = sizeof(Options), .parameters = {__VA_ARGS__}

#define CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})
#define TAKES_TABLE(field) PARAMETER(field, TEXT, .required = true, .names_table = true)
#define TAKES_SEED(path) PARAMETER_AT(path, "seed", SEED, .default_text = "0")
#define TAKES_NEIGHBORS(field, by_default) \
    PARAMETER(field, INTEGER, .default_text = #by_default, .least = 1, .most = MAX_NEIGHBORS)

/* Stores a value, or for NULL the default, in the parameter's field. Fails unless it is valid. */
void argument_check(SmoteJob *job, const SmoteParameter *parameter, SmoteValue value, void *field);

/* An argument as text: the value itself, or a number's digits. */
const char *argument_text(SmoteJob *job, SmoteValue value);
/* An argument as a number, or NULL if it neither is nor spells one. */
SmoteValue argument_number(const SmoteJob *job, SmoteValue value);

#endif
