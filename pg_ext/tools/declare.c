/* Prints the extension's script from the catalogue. The build runs it. */
#include <stdio.h>

#include "smote.h"

typedef struct Overload {
    const char *source_type; /* NULL to leave the first parameter as it is */
    const char *entry_point;
    const char *remark;
} Overload;

/* Without an overload of its own, a regclass would be taken for a row type. */
static const Overload OVERLOADS[] = {
    {NULL, "smote_by_name", ""},
    {"regclass", "smote_by_regclass", ""},
    {"anyelement", "smote_by_row_type", ", in the table''s own columns"},
};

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

static void print_signature(const SmoteFunction *function, const Overload *overload, bool in_full)
{
    printf("%s(", function->name);
    for (size_t i = 0; function->parameters[i]; i++) {
        const SmoteParameter *parameter = function->parameters[i];
        printf("%s", i == 0 ? "" : in_full ? "," : ", ");
        if (in_full)
            printf("\n    %s ", parameter->name);
        printf("%s", i == 0 && overload->source_type ? overload->source_type
                                                     : PARAMETER_TYPES[parameter->type]);
        if (in_full && !parameter->required)
            print_default(parameter);
    }
    printf(")");
}

static void print_result(const SmoteFunction *function, const Overload *overload)
{
    if (function->shape == SMOTE_SCALAR || function->shape == SMOTE_WRITER) {
        printf("%s", FIELD_TYPES[function->fields->type]);
    } else if (overload->remark[0]) {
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
    printf("%s';\n", overload->remark);
}

int main(void)
{
    puts("-- Printed from the catalogue in core/. Do not edit.\n"
         "\\echo Use \"CREATE EXTENSION smote\" to load this file. \\quit\n\n"
         "CREATE FUNCTION smote_planner_support(internal) RETURNS internal\n"
         "AS 'MODULE_PATHNAME' LANGUAGE C STRICT;\n"
         "COMMENT ON FUNCTION smote_planner_support(internal)\n"
         "IS 'Lets a sampler return its rows without storing them';");
    const SmoteFunction *function;
    for (size_t place = 0; (function = smote_function_at(place)); place++) {
        size_t overloads = function->shape == SMOTE_SAMPLER ? SMOTE_COUNT_OF(OVERLOADS) : 1;
        for (size_t i = 0; i < overloads; i++)
            declare(function, &OVERLOADS[i]);
    }
    return 0;
}
