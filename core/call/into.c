/* smote_into: any sampler by name, with its options as JSON. The host does the writing. */
#include "call/plan.h"
#include "function/json_options.h"
#include "samplers/catalog.h"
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

static bool read_provenance(SmoteJob *job, SmoteValue value)
{
    SmoteValue flag = meaning_as(job, READ_AS_BOOLEAN, value);
    if (value.type != SMOTE_NULL && (flag.type != SMOTE_INTEGER || (uint64_t)flag.integer > 1))
        smote_fail(job, SMOTE_BAD_ARGUMENT,
                   "provenance cannot be %s" SMOTE_REMEDY "provenance must be true or false.",
                   argument_text(job, value));
    return value.type != SMOTE_NULL && flag.integer;
}

static SmoteResult *into(SmoteJob *job, const Options *options)
{
    SmoteArguments arguments = {.function = find_sampler(job, options->method),
                                .also_takes = "provenance"};
    smote_name_argument(job, &arguments, "source", smote_string(options->source));
    smote_name_argument(job, &arguments, "label_column", smote_string(options->label_column));

    SmoteTarget target = {.name = options->target};
    smote_host(job)->writer->check(job, &target);

    const JsonMember *provenance = NULL;
    JsonMembers given =
        json_read_object(job, options->options, "options", "{\"k\": 7, \"ratio\": 0.5}");
    for (const JsonMember *option = given.members; option < given.members + given.count; option++) {
        if (!smote_same_word(option->key, strlen(option->key), "provenance"))
            smote_name_argument(job, &arguments, option->key, option->value);
        else if (provenance)
            smote_fail(job, SMOTE_BAD_ARGUMENT,
                       "provenance is given twice" SMOTE_REMEDY "Give it once.");
        else
            provenance = option;
    }
    SamplerCall call = {job, arguments.function, smote_check_arguments(job, &arguments),
                        provenance && read_provenance(job, provenance->value)};
    /* Made first, since nothing may fail once the target is complete. */
    RowCount *count = SMOTE_NEW(job, RowCount, 1);
    *count = (RowCount){{.next = give_count}, smote_integer(plan_write_rows(&call, &target))};
    return &count->result;
}

const SmoteFunction INTO_FUNCTION = {
    .name = "smote_into",
    .summary = "Writes a sampler's rows into a new table, and returns how many",
    .shape = SMOTE_WRITER,
    PARAMETERS(TAKES_TABLE(target), TAKES_TABLE(source),
               PARAMETER(label_column, TEXT, .required = true),
               PARAMETER(method, TEXT, .default_text = "smote"),
               PARAMETER(options, TEXT, .default_text = "{}")),
    .fields = FIELDS,
    .run = into,
};
