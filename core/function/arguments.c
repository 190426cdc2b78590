/* From the values that a caller gave to checked options. */
#include <float.h>
#include <math.h>

#include "function/parameters.h"
#include "support/memory.h"
#include "support/text.h"
#include "value/meaning.h"

size_t smote_parameter_count(const SmoteFunction *function)
{
    size_t count = 0;
    while (function->parameters[count])
        count++;
    return count;
}

size_t smote_find_parameter(const SmoteFunction *function, const char *name)
{
    for (size_t i = 0; function->parameters[i]; i++)
        if (smote_same_word(name, strlen(name), function->parameters[i]->name))
            return i;
    return SMOTE_NO_PARAMETER;
}

size_t smote_field_count(const SmoteField *fields)
{
    size_t count = 0;
    while (fields[count].name)
        count++;
    return count;
}

static const char *parameter_list(SmoteJob *job, const SmoteArguments *arguments)
{
    const SmoteFunction *function = arguments->function;
    SmoteText list = smote_text(job);
    for (size_t i = 0; function->parameters[i]; i++)
        smote_append_format(&list, "%s%s", i ? ", " : "", function->parameters[i]->name);
    if (arguments->also_takes)
        smote_append_format(&list, ", %s", arguments->also_takes);
    return smote_format(job, "%s() takes %s.", function->name, list.bytes);
}

void smote_give_argument(SmoteJob *job, SmoteArguments *arguments, size_t index, SmoteValue value)
{
    const SmoteFunction *function = arguments->function;
    if (index >= smote_parameter_count(function))
        smote_fail(job, SMOTE_BAD_ARGUMENT, "too many arguments" SMOTE_REMEDY "%s",
                   parameter_list(job, arguments));
    const char *name = function->parameters[index]->name;
    if (arguments->given[index])
        smote_fail(job, SMOTE_BAD_ARGUMENT, "%s is given twice" SMOTE_REMEDY "Give it once. %s",
                   name, parameter_list(job, arguments));
    if (value.type == SMOTE_BLOB)
        smote_fail(job, SMOTE_BAD_ARGUMENT,
                   "%s is a blob" SMOTE_REMEDY
                   "Pass a number or text. In Python, turn a NumPy value into one with .item().",
                   name);
    if (smote_has_bytes(value) && memchr(value.bytes, 0, value.size))
        smote_fail(job, SMOTE_BAD_ARGUMENT, "%s holds a zero byte" SMOTE_REMEDY "Pass plain text.",
                   name);
    arguments->values[index] = value_keep(job, &(SmoteArena){0}, value);
    arguments->given[index] = true;
}

void smote_name_argument(SmoteJob *job, SmoteArguments *arguments, const char *name,
                         SmoteValue value)
{
    size_t index = smote_find_parameter(arguments->function, name);
    if (index == SMOTE_NO_PARAMETER)
        smote_fail(job, SMOTE_BAD_ARGUMENT, "unknown option %s" SMOTE_REMEDY "%s",
                   smote_quote(job, name, strlen(name)), parameter_list(job, arguments));
    smote_give_argument(job, arguments, index, value);
}

const char *argument_text(SmoteJob *job, SmoteValue value)
{
    if (value.type == SMOTE_NULL)
        return "null";
    return smote_has_bytes(value) ? value.bytes : number_text(job, value);
}

SmoteValue argument_number(const SmoteJob *job, SmoteValue value)
{
    SmoteValue number = canonical(meaning_as(job, READ_AS_NUMBER, value));
    return smote_is_number(number) ? number : smote_null();
}

static const char *valid_values(SmoteJob *job, const SmoteParameter *parameter)
{
    switch (parameter->type) {
    case SMOTE_TAKES_CHOICE: {
        SmoteText list = smote_text(job);
        for (const char *const *choice = parameter->choices; *choice; choice++) {
            const char *separator = choice[1] ? ", " : " or ";
            smote_append_format(&list, "%s'%s'", list.size ? separator : "", *choice);
        }
        return list.bytes;
    }
    case SMOTE_TAKES_INTEGER:
        return smote_format(job, "a whole number from %.0f to %.0f", parameter->least,
                            parameter->most);
    case SMOTE_TAKES_REAL:
        if (parameter->least == -DBL_MAX && parameter->most == DBL_MAX)
            return "a finite number";
        return smote_format(job, "a number %s %.15g and %s %.15g",
                            parameter->least_excluded ? "above" : "of at least", parameter->least,
                            parameter->most_excluded ? "below" : "at most", parameter->most);
    default:
        return "a whole number that fits in 64 bits";
    }
}

static bool in_range(const SmoteParameter *parameter, double number)
{
    return (parameter->least_excluded ? number > parameter->least : number >= parameter->least) &&
           (parameter->most_excluded ? number < parameter->most : number <= parameter->most);
}

/* Returns whether the value is valid. */
static bool store(SmoteJob *job, const SmoteParameter *parameter, SmoteValue value, void *field)
{
    SmoteValue number = argument_number(job, value);
    switch (parameter->type) {
    case SMOTE_TAKES_TEXT:
        *(const char **)field = argument_text(job, value);
        return true;
    case SMOTE_TAKES_CHOICE:
        for (int i = 0; value.type == SMOTE_TEXT && parameter->choices[i]; i++) {
            *(int *)field = i;
            if (smote_same_word(value.bytes, value.size, parameter->choices[i]))
                return true;
        }
        return false;
    case SMOTE_TAKES_INTEGER:
    case SMOTE_TAKES_SEED:
        *(int64_t *)field = number.integer;
        return number.type == SMOTE_INTEGER &&
               (parameter->type == SMOTE_TAKES_SEED || in_range(parameter, (double)number.integer));
    case SMOTE_TAKES_REAL:
        *(double *)field = smote_as_real(number);
        return number.type != SMOTE_NULL && in_range(parameter, smote_as_real(number));
    }
    return false;
}

static void store_absence(SmoteJob *job, const SmoteParameter *parameter, void *field)
{
    if (parameter->type == SMOTE_TAKES_REAL)
        *(double *)field = NAN;
    if (parameter->type == SMOTE_TAKES_SEED && !platform_random_bytes(field, sizeof(int64_t)))
        smote_fail(job, SMOTE_HOST_ERROR,
                   "the operating system gave no random seed" SMOTE_REMEDY
                   "Pass a seed, and keep it secret.");
}

void argument_check(SmoteJob *job, const SmoteParameter *parameter, SmoteValue value, void *field)
{
    if (value.type == SMOTE_NULL && parameter->default_text)
        value = smote_string(parameter->default_text);
    if (value.type == SMOTE_NULL) {
        store_absence(job, parameter, field);
    } else if (!store(job, parameter, value, field)) {
        const char *text = argument_text(job, value);
        bool words = smote_has_bytes(value) && argument_number(job, value).type == SMOTE_NULL;
        smote_fail(job, SMOTE_BAD_ARGUMENT, "%s cannot be %s" SMOTE_REMEDY "%s must be %s.",
                   parameter->name, words ? smote_quote(job, text, value.size) : text,
                   parameter->name, valid_values(job, parameter));
    }
}

const Options *smote_check_arguments(SmoteJob *job, const SmoteArguments *arguments)
{
    const SmoteFunction *function = arguments->function;
    Options *options = smote_alloc(job, 1, function->options_size);
    for (size_t i = 0; function->parameters[i]; i++) {
        const SmoteParameter *parameter = function->parameters[i];
        if (arguments->values[i].type == SMOTE_NULL && parameter->required)
            smote_fail(job, SMOTE_BAD_ARGUMENT, "%s is missing or NULL" SMOTE_REMEDY "%s",
                       parameter->name, parameter_list(job, arguments));
        argument_check(job, parameter, arguments->values[i], (char *)options + parameter->offset);
    }
    return options;
}
