/* smote_rules: the rules that new rows keep. */
#include "rules/rules.h"
#include "read/read.h"
#include "reports/report.h"

struct Options {
    const char *source;
    ReadOptions read;
};

static const SmoteField FIELDS[] = {
    {"kind", SMOTE_GIVES_TEXT},
    {"columns", SMOTE_GIVES_TEXT},
    {"rule", SMOTE_GIVES_TEXT},
    {"origin", SMOTE_GIVES_TEXT},
    {0},
};

static const char *column_list(const Table *table, const Rule *rule)
{
    SmoteText list = smote_text(table->job);
    for (size_t i = 0; i < rule->column_count; i++)
        smote_append_format(&list, "%s%s", i ? ", " : "",
                            table->columns[rule->columns[i]].declared->name);
    return list.bytes;
}

static SmoteResult *list_rules(SmoteJob *job, const Options *options)
{
    ReadOptions read = options->read;
    read.label_may_be_continuous = true;
    const Table *table = table_read(job, options->source, &read);
    const Rules *rules = rules_worth_listing(table, rules_learn(sample_new(table)));
    SmoteResult *report = report_new(job, FIELDS);
    for (size_t i = 0; i < rules->count; i++) {
        const Rule *rule = rules->list[i];
        smote_check_step(job, i);
        REPORT_ADD(report, smote_string(RULE_KIND_NAMES[rule->kind]),
                   smote_string(column_list(table, rule)), smote_string(rule_in_words(rule, table)),
                   smote_string(rule_is_declared(rule) ? "declared" : "learned"));
    }
    return report;
}

const SmoteFunction RULES_FUNCTION = {
    .name = "smote_rules",
    .summary = "The rules that the table declares or plainly follows, which new rows keep",
    .shape = SMOTE_REPORT,
    PARAMETERS(TAKES_TABLE(source), TAKES_OPTIONAL_LABEL(read), TAKES_ROLES_AND_FILTER(read)),
    .fields = FIELDS,
    .run = list_rules,
};
