#include "rules/draft.h"

#include "rules/kinds.h"
#include "rules/precision.h"
#include "rules/range.h"
#include "rules/special_values.h"

Draft draft_of_real_row(const Rules *rules, RowReader *reader)
{
    const Table *table = reader->sample->table;
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].width > 0)
            table_numbers(table, i, reader->row.values[i],
                          reader->numbers + table->columns[i].feature);
    return (Draft){table, rules, reader->row.values, reader->numbers, NULL};
}

bool column_allows(const ColumnRules *column, double number)
{
    return (!column->range || range_includes(column->range, number)) &&
           (!column->special || special_values_allow(column->special, number));
}

bool draft_set_number(Draft *draft, size_t column, double number)
{
    const ColumnRules *rules = &draft->rules->columns[column];
    SmoteValue rounded = smote_real(number);
    if (rules->precision)
        rounded = precision_round(rules->precision, rounded, MOST_DECIMALS);
    if (!isfinite(number) || !column_allows(rules, smote_as_real(rounded)))
        return false;
    draft->numbers[draft->table->columns[column].feature] = rounded;
    return true;
}

void draft_repair(Draft *draft)
{
    for (size_t i = 0; i < draft->rules->row_rule_count; i++) {
        const Rule *rule = draft->rules->row_rules[i];
        if (rule->methods->repair)
            rule->methods->repair(rule, draft);
    }
}

bool draft_keeps(Draft *draft, const Rule *rule)
{
    if (rule->kind == RULE_GENERATED && !draft->inherited[rule->columns[0]])
        return generate_column(rule, draft);
    return rule->methods->holds(rule, draft);
}
