#include "rules/range.h"

enum {
    ROWS_AT_A_BOUND = 3
};

static bool holds(const Rule *rule, const Draft *draft)
{
    const Column *column = &draft->table->columns[rule->columns[0]];
    const SmoteValue *numbers = draft->numbers + column->feature;
    for (size_t i = 0; i < column->width; i++)
        if (is_finite_number(numbers[i]) &&
            !range_includes((const Range *)rule, smote_as_real(numbers[i])))
            return false;
    return true;
}

static bool confirm(Rule *rule, const Draft *draft)
{
    Range *range = (Range *)rule;
    const Column *column = &draft->table->columns[rule->columns[0]];
    const SmoteValue *numbers = draft->numbers + column->feature;
    for (size_t i = 0; i < column->width; i++) {
        double number = real_or_nan(numbers[i]);
        if (number < range->least)
            range->least = number >= 0 ? 0 : -INFINITY;
        if (number > range->most)
            range->most = number <= 0 ? 0 : INFINITY;
    }
    return isfinite(range->least) || isfinite(range->most);
}

static void describe(const Rule *rule, const Table *table, SmoteText *words)
{
    const Range *range = (const Range *)rule;
    bool has_least = isfinite(range->least), has_most = isfinite(range->most);
    smote_append_format(words, "%s is ", rule_column_name(rule, table, 0));
    if (has_least != has_most && (range->least == 0 || range->most == 0)) {
        smote_append(words, has_least ? "never negative" : "never positive");
        return;
    }
    if (has_least) {
        smote_append(words, has_most ? "from " : "at least ");
        append_number(words, table, rule->columns[0], range->example, range->least);
    }
    if (has_most) {
        smote_append(words, has_least ? " to " : "at most ");
        append_number(words, table, rule->columns[0], range->example, range->most);
    }
}

static const RuleMethods METHODS = {RULE_RANGE, sizeof(Range), holds, describe, .confirm = confirm};

/*
 * The bound above a column whose greatest number, `greatest`, is in `rows` rows. Shares end at 1
 * and percentages at 100, which is believed if the numbers come at least halfway there.
 */
static double upper_bound(double greatest, size_t rows)
{
    if (rows >= ROWS_AT_A_BOUND)
        return greatest;
    if (greatest <= 0)
        return 0;
    if (greatest > 0.5 && greatest <= 1)
        return 1;
    return greatest > 50 && greatest <= 100 ? 100 : INFINITY;
}

void find_range(Learner *learner, size_t column)
{
    const ExcerptColumn *held = &learner->excerpt->columns[column];
    size_t last = held->level_count - 1;
    double least = held->values[0], most = held->values[last];
    if (learner->table->columns[column].role != ROLE_TIME) {
        least = 0 - upper_bound(-least, held->level_rows[0]);
        most = upper_bound(most, held->level_rows[last]);
        /* A number that goes below 0 is no share, unless like a cosine it stops at -1. */
        if (least < -1 && held->level_rows[last] < ROWS_AT_A_BOUND && most > 0)
            most = INFINITY;
        if (most > 1 && held->level_rows[0] < ROWS_AT_A_BOUND && least < 0)
            least = -INFINITY;
    } else if (!learner->one_parent) {
        return; /* that times stay within the period seen is caution, and no fact to report */
    }
    if (last == 0 || (isinf(least) && isinf(most)))
        return;
    Range *range = learner_add(learner, &METHODS, &column, 1);
    range->least = least;
    range->most = most;
    range->example = held->example;
    learner->columns[column].range = range;
}
