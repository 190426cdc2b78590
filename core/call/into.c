/* smote_into: any sampler by name, with its options as JSON. The host does the writing. */
#include "call/plan.h"
#include "function/json_options.h"
#include "samplers/catalog.h"
#include "samplers/sampler.h"
#include "value/meaning.h"

struct Options {
    const char *target, *source, *label_column, *method, *options;
};

static const SmoteField FIELDS[] = {{"rows_written", SMOTE_GIVES_INTEGER}, {0}};

typedef struct RowCount {
    SmoteResult result;
    SmoteValue rows;
} RowCount;

static const SmoteValue *give_count(SmoteResult *result)
{
    return result->position++ ? NULL : &((RowCount *)result)->rows;
}

/* The members of `options` that are smote_into's own, and not the method's. */
typedef struct OwnOptions {
    const JsonMember *provenance, *if_exists;
} OwnOptions;

static OwnOptions share_out_options(SmoteJob *job, const char *json, SmoteArguments *method)
{
    OwnOptions own = {0};
    JsonMembers given = json_read_object(job, json, "options", "{\"k\": 7, \"ratio\": 0.5}");
    for (const JsonMember *option = given.members; option < given.members + given.count; option++) {
        size_t size = strlen(option->key);
        const JsonMember **slot = smote_same_word(option->key, size, "provenance") ? &own.provenance
                                  : smote_same_word(option->key, size, "if_exists") ? &own.if_exists
                                                                                    : NULL;
        if (!slot)
            smote_name_argument(job, method, option->key, option->value);
        else if (*slot)
            smote_fail(job, SMOTE_BAD_ARGUMENT, "%s is given twice" SMOTE_REMEDY "Give it once.",
                       option->key);
        else
            *slot = option;
    }
    return own;
}

static bool read_provenance(SmoteJob *job, const JsonMember *option)
{
    if (!option || option->value.type == SMOTE_NULL)
        return false;
    SmoteValue flag = meaning_as(job, READ_AS_BOOLEAN, option->value);
    if (flag.type != SMOTE_INTEGER || (uint64_t)flag.integer > 1)
        smote_fail(job, SMOTE_BAD_ARGUMENT,
                   "provenance cannot be %s" SMOTE_REMEDY "provenance must be true or false.",
                   argument_text(job, option->value));
    return flag.integer;
}

static SmoteIfExists read_if_exists(SmoteJob *job, const JsonMember *option)
{
    const SmoteParameter parameter = {.name = "if_exists",
                                      .type = SMOTE_TAKES_CHOICE,
                                      .default_text = "error",
                                      CHOICES("error", "replace", "append")};
    int choice = 0;
    argument_check(job, &parameter, option ? option->value : smote_null(), &choice);
    return (SmoteIfExists)choice;
}

static SmoteResult *into(SmoteJob *job, const Options *options)
{
    SmoteArguments arguments = {.function = find_sampler(job, options->method),
                                .also_takes = "provenance, if_exists"};
    smote_name_argument(job, &arguments, "source", smote_string(options->source));
    smote_name_argument(job, &arguments, "label_column",
                        options->label_column ? smote_string(options->label_column) : smote_null());
    OwnOptions own = share_out_options(job, options->options, &arguments);
    SamplerCall call = {job, arguments.function, smote_check_arguments(job, &arguments),
                        read_provenance(job, own.provenance)};
    SmoteTarget target = {.name = options->target,
                          .source_name = options->source,
                          .if_exists = read_if_exists(job, own.if_exists),
                          .new_rows_only = call.sampler->keeps_no_real_row ||
                                           sampler_options(call.options)->emit == EMIT_SYNTHETIC};
    smote_host(job)->writer->check(job, &target);

    /* Made first, since nothing may fail once the target is complete. */
    RowCount *count = SMOTE_NEW(job, RowCount, 1);
    *count = (RowCount){{.next = give_count}, smote_integer(plan_write_rows(&call, &target))};
    return &count->result;
}

const SmoteFunction INTO_FUNCTION = {
    .name = "smote_into",
    .summary = "Writes a sampler's rows into a table, and returns how many",
    .shape = SMOTE_WRITER,
    PARAMETERS(PARAMETER(target, TEXT, .required = true), TAKES_TABLE(source),
               PARAMETER(label_column, TEXT), PARAMETER(method, TEXT, .default_text = "smote"),
               PARAMETER(options, TEXT, .default_text = "{}")),
    .fields = FIELDS,
    .run = into,
};
