/* Putting rules into words, for smote_rules. */
#include "rules/kinds.h"

enum {
    SHOWN_DECIMALS = 12 /* which hides the error of a product such as 35 times 0.01 */
};

const char *const RULE_KIND_NAMES[RULE_KIND_COUNT] = {
    [RULE_PRECISION] = "precision",
    [RULE_SPECIAL_VALUE] = "special value",
    [RULE_RANGE] = "range",
    [RULE_DETERMINES] = "determines",
    [RULE_UNIT_LENGTH] = "unit length",
    [RULE_ORDER] = "order",
    [RULE_SUM] = "sum",
    [RULE_FORMULA] = "formula",
    [RULE_GENERATED] = "generated",
    [RULE_CHECK] = "check",
};

const char *short_number(SmoteJob *job, double number)
{
    return number_text(job, canonical(smote_real(round_to_scale(number, SHOWN_DECIMALS))));
}

void append_value(SmoteText *words, const Table *table, size_t column, SmoteValue value)
{
    SmoteValue shown = table_cell(table, column, value);
    if (smote_has_bytes(shown))
        smote_append_bytes(words, shown.bytes, shown.size);
    else
        smote_append(words, number_text(table->job, canonical(shown)));
}

void append_number(SmoteText *words, const Table *table, size_t column, SmoteValue like,
                   double number)
{
    const Column *described = &table->columns[column];
    char text[SPELLING_CAPACITY];
    if (described->declared->packed)
        smote_append(words, short_number(table->job, number));
    else
        append_value(words, table, column,
                     spell_number(described, canonical(smote_real(number)), like, text));
}

const char *rule_in_words(const Rule *rule, const Table *table)
{
    SmoteText words = smote_text(table->job);
    rule->methods->describe(rule, table, &words);
    return words.bytes;
}
