/* Prints each function of the catalogue as SQL. The build puts that in the extension's scripts. */
#include <stdio.h>

#include "smote.h"

typedef struct Overload {
    const char *entry_point;
    const char *table_type; /* of the parameters that name tables; NULL for text */
    /* smote_into's options as jsonb. With any default, a call that left the options out would be
     * ambiguous, so there are none, and a second form does without the method. */
    bool takes_jsonb, omits_method;
    bool gives_source_columns;
} Overload;

static const Overload BY_NAME = {.entry_point = "smote_by_name"};
static const Overload BY_REGCLASS = {.entry_point = "smote_by_regclass", .table_type = "regclass"};
static const Overload BY_ROW_TYPE = {
    .entry_point = "smote_by_row_type", .table_type = "anyelement", .gives_source_columns = true};
static const Overload WITH_JSONB = {.entry_point = "smote_by_name", .takes_jsonb = true};
static const Overload WITH_JSONB_ONLY = {
    .entry_point = "smote_by_name", .takes_jsonb = true, .omits_method = true};

static const char *const PARAMETER_TYPES[] = {
    [SMOTE_TAKES_TEXT] = "text",   [SMOTE_TAKES_CHOICE] = "text", [SMOTE_TAKES_INTEGER] = "bigint",
    [SMOTE_TAKES_SEED] = "bigint", [SMOTE_TAKES_REAL] = "float8",
};

static const char *const FIELD_TYPES[] = {
    [SMOTE_GIVES_TEXT] = "text",       [SMOTE_GIVES_JSON] = "json",
    [SMOTE_GIVES_BOOLEAN] = "boolean", [SMOTE_GIVES_INTEGER] = "bigint",
    [SMOTE_GIVES_REAL] = "float8",     [SMOTE_GIVES_CELL] = "text",
};

static void print_escaped(const char *text)
{
    for (; *text; text++)
        printf("%s%c", *text == '\'' ? "'" : "", *text);
}

static void print_default(const SmoteParameter *parameter)
{
    bool is_text = parameter->type == SMOTE_TAKES_TEXT || parameter->type == SMOTE_TAKES_CHOICE;
    if (!parameter->default_text)
        printf(" DEFAULT NULL");
    else
        printf(is_text ? " DEFAULT '%s'" : " DEFAULT %s", parameter->default_text);
}

static const char *type_of(const SmoteFunction *function, size_t index, const Overload *overload)
{
    const SmoteParameter *parameter = function->parameters[index];
    if (overload->table_type && (index == 0 || parameter->names_table))
        return overload->table_type;
    if (overload->takes_jsonb && strcmp(parameter->name, "options") == 0)
        return "jsonb";
    return PARAMETER_TYPES[parameter->type];
}

static void print_signature(const SmoteFunction *function, const Overload *overload, bool in_full)
{
    printf("%s(", function->name);
    for (size_t i = 0; function->parameters[i]; i++) {
        const SmoteParameter *parameter = function->parameters[i];
        if (overload->omits_method && strcmp(parameter->name, "method") == 0)
            continue;
        printf("%s", i == 0 ? "" : in_full ? "," : ", ");
        if (in_full)
            printf("\n    \"%s\" ", parameter->name);
        printf("%s", type_of(function, i, overload));
        if (in_full && !parameter->required && !overload->takes_jsonb)
            print_default(parameter);
    }
    printf(")");
}

static void print_result(const SmoteFunction *function, const Overload *overload)
{
    if (function->shape == SMOTE_SCALAR || function->shape == SMOTE_WRITER) {
        printf("%s", FIELD_TYPES[function->fields->type]);
    } else if (overload->gives_source_columns) {
        printf("SETOF anyelement");
    } else {
        for (const SmoteField *field = function->fields; field->name; field++)
            printf("%s\"%s\" %s", field == function->fields ? "TABLE (" : ", ", field->name,
                   FIELD_TYPES[field->type]);
        printf(")");
    }
}

/* Not STRICT, since NULL means an option's default. */
static void declare(const SmoteFunction *function, const Overload *overload)
{
    printf("\nCREATE FUNCTION ");
    print_signature(function, overload, true);
    printf("\nRETURNS ");
    print_result(function, overload);
    printf("\nAS 'MODULE_PATHNAME', '%s' LANGUAGE C %s%s;\n", overload->entry_point,
           function->parameters[0] ? "VOLATILE PARALLEL UNSAFE" : "STABLE PARALLEL SAFE",
           function->shape == SMOTE_SAMPLER ? "\nSUPPORT smote_planner_support" : "");
    printf("COMMENT ON FUNCTION ");
    print_signature(function, overload, false);
    printf("\nIS '");
    print_escaped(function->summary);
    printf("%s';\n", overload->gives_source_columns ? ", in the table''s own columns" : "");
}

int main(void)
{
    const SmoteFunction *function;
    for (size_t place = 0; (function = smote_function_at(place)); place++) {
        declare(function, &BY_NAME);
        if (function->shape == SMOTE_WRITER) {
            declare(function, &WITH_JSONB);
            declare(function, &WITH_JSONB_ONLY);
        } else if (function->parameters[0]) {
            declare(function, &BY_REGCLASS);
        }
        if (function->shape == SMOTE_SAMPLER)
            declare(function, &BY_ROW_TYPE);
    }
    return 0;
}
