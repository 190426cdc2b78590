/* smote_into: any sampler by name, with its options as JSON. The host does the writing. */
#include "call/sampler_rows.h"
#include "function/options.h"
#include "value/meaning.h"

static bool read_provenance(SmoteJob *job, SmoteValue value)
{
    SmoteValue flag = meaning_as(job, READ_AS_BOOLEAN, value);
    if (value.type != SMOTE_NULL && (flag.type != SMOTE_INTEGER || (uint64_t)flag.integer > 1))
        smote_fail(job, SMOTE_BAD_ARGUMENT,
                   "provenance cannot be %s" SMOTE_REMEDY "provenance must be true or false.",
                   argument_text(job, value));
    return value.type != SMOTE_NULL && flag.integer;
}

static SmoteResult *into(SmoteJob *job, const SmoteOptions *options)
{
    SmoteArguments arguments = {.function = smote_find_sampler(job, options->method),
                                .also_takes = "provenance"};
    smote_name_argument(job, &arguments, "source", smote_string(options->source));
    smote_name_argument(job, &arguments, "label_column", smote_string(options->label_column));

    smote_host(job)->check_target(job, options->target);

    const JsonMember *provenance = NULL;
    JsonMembers given =
        json_read_object(job, options->method_options, "options", "{\"k\": 7, \"ratio\": 0.5}");
    for (const JsonMember *option = given.members; option < given.members + given.count; option++) {
        if (!smote_same_word(option->key, strlen(option->key), "provenance"))
            smote_name_argument(job, &arguments, option->key, option->value);
        else if (provenance)
            smote_fail(job, SMOTE_BAD_ARGUMENT,
                       "provenance is given twice" SMOTE_REMEDY "Give it once.");
        else
            provenance = option;
    }
    return sampler_rows(job, arguments.function, smote_check_arguments(job, &arguments),
                        SMOTE_FORM_COLUMNS, provenance && read_provenance(job, provenance->value),
                        options->target);
}

static const SmoteParameter TARGET = PARAMETER(target, TEXT, .required = true);
static const SmoteParameter METHOD = PARAMETER(method, TEXT, .default_text = "smote");
static const SmoteParameter METHOD_OPTIONS = {.name = "options",
                                              .type = SMOTE_TAKES_TEXT,
                                              .offset = offsetof(SmoteOptions, method_options),
                                              .default_text = "{}"};
static const SmoteField FIELDS[] = {{"rows_written", SMOTE_GIVES_INTEGER}, {0}};

const SmoteFunction INTO_FUNCTION = {
    .name = "smote_into",
    .summary = "Writes a sampler's rows into a new table, and returns how many",
    .shape = SMOTE_WRITER,
    .parameters = {&TARGET, SOURCE_AND_LABEL, &METHOD, &METHOD_OPTIONS},
    .fields = FIELDS,
    .run = into,
};
