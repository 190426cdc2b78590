/* smote_methods: the list of samplers, for people and programs to read. */
#include "samplers/catalog.h"
#include "reports/report.h"
#include "value/json_string.h"

static const SmoteField FIELDS[] = {
    {"method", SMOTE_GIVES_TEXT},
    {"options", SMOTE_GIVES_JSON},
    {"summary", SMOTE_GIVES_TEXT},
    {0},
};

enum {
    FIRST_OPTION = 2 /* after source and label_column */
};

/* An object of each option's default, in the order of the parameters. */
static const char *options_json(SmoteJob *job, const SmoteFunction *sampler)
{
    SmoteText json = smote_text(job);
    for (size_t i = FIRST_OPTION; sampler->parameters[i]; i++) {
        const SmoteParameter *option = sampler->parameters[i];
        bool is_text = option->type == SMOTE_TAKES_TEXT || option->type == SMOTE_TAKES_CHOICE;
        smote_append_format(&json, "%s\"%s\": ", json.size ? ", " : "{", option->name);
        if (is_text && option->default_text)
            json_append_string(&json, smote_string(option->default_text));
        else
            smote_append(&json, option->default_text ? option->default_text : "null");
    }
    smote_append(&json, "}");
    return json.bytes;
}

static SmoteResult *list_methods(SmoteJob *job, const Options *options)
{
    SmoteResult *report = report_new(job, FIELDS);
    for (const SmoteFunction *const *sampler = SMOTE_SAMPLERS; *sampler; sampler++)
        REPORT_ADD(report, smote_string((*sampler)->name),
                   smote_string(options_json(job, *sampler)), smote_string((*sampler)->summary));
    return report;
}

const SmoteFunction METHODS_FUNCTION = {
    .name = "smote_methods",
    .summary = "Each sampler, with its options and their defaults",
    .shape = SMOTE_REPORT,
    .fields = FIELDS,
    .run = list_methods,
};
