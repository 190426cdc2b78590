#include "rules/equations.h"

#include "rules/special_values.h"
#include "rules/sum.h"

/* In how many new rows an equation could compute a column that no other equation has. */
typedef enum Freedom {
    FREE_NEVER,
    FREE_SOMETIMES,
    FREE_ALWAYS
} Freedom;

static Freedom freedom_of_column(const Learner *learner, size_t column)
{
    const ColumnRules *rules = &learner->columns[column];
    if (learner->table->columns[column].width == 0 || rules->has_calendar_parts ||
        (rules->special && rules->special->only))
        return FREE_NEVER;
    bool complete = learner->excerpt->columns[column].present == learner->excerpt->row_count;
    return complete && !rules->special ? FREE_ALWAYS : FREE_SOMETIMES;
}

/* `uses` counts the equations that have each column. */
static Freedom freedom_of(const Learner *learner, const Rule *rule, const size_t *uses)
{
    if (rule->kind == RULE_FORMULA)
        return uses[rule->columns[0]] == 1 ? FREE_ALWAYS : FREE_NEVER;
    Freedom freedom = FREE_NEVER;
    for (size_t i = 0; i < rule->column_count; i++)
        if (uses[rule->columns[i]] == 1)
            freedom = SMOTE_MAX(freedom, freedom_of_column(learner, rule->columns[i]));
    return freedom;
}

/*
 * Works from the end: an equation may go last if it can compute a column that no other has. Among
 * equals the order stays. Returns how many had to go last without such a column.
 */
static size_t put_in_order(const Learner *learner, Rule **equations, size_t count)
{
    SmoteJob *job = learner->table->job;
    size_t *uses = SMOTE_NEW(job, size_t, learner->table->column_count), circles = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < equations[i]->column_count; j++)
            uses[equations[i]->columns[j]]++;
    for (; count > 0; count--) {
        smote_check_step(job, count * 64);
        size_t freest = count - 1;
        Freedom most = FREE_NEVER;
        for (size_t i = count; i-- > 0 && most < FREE_ALWAYS;) {
            Freedom freedom = freedom_of(learner, equations[i], uses);
            freest = freedom > most ? i : freest;
            most = SMOTE_MAX(most, freedom);
        }
        circles += most == FREE_NEVER;
        Rule *last = equations[freest];
        memmove(equations + freest, equations + freest + 1, (count - 1 - freest) * sizeof(Rule *));
        equations[count - 1] = last;
        for (size_t j = 0; j < last->column_count; j++)
            uses[last->columns[j]]--;
    }
    smote_free(job, uses);
    return circles;
}

size_t equations_count_circles(const Learner *learner, size_t first)
{
    size_t count = learner->count - first;
    Rule **equations = SMOTE_NEW(learner->table->job, Rule *, count);
    for (size_t i = 0; i < count; i++)
        equations[i] = learner->rules[first + i];
    size_t circles = put_in_order(learner, equations, count);
    smote_free(learner->table->job, equations);
    return circles;
}

/* A subtotal is smaller than the total that it is part of, and is best computed first. */
static double size_of_total(const Learner *learner, const Rule *rule)
{
    return excerpt_mean_size(learner->excerpt, rule->columns[0]);
}

void equations_plan_repairs(Learner *learner, size_t first)
{
    if (first == learner->count)
        return;
    learner_sort(learner, first, size_of_total);
    put_in_order(learner, learner->rules + first, learner->count - first);
    bool *settled = SMOTE_NEW(learner->table->job, bool, learner->table->column_count);
    for (size_t i = 0; i < learner->table->column_count; i++)
        settled[i] = learner->columns[i].has_calendar_parts;
    for (size_t i = first; i < learner->count; i++) {
        Rule *rule = learner->rules[i];
        if (rule->kind == RULE_SUM)
            sum_plan_repair(rule, learner, settled);
        for (size_t j = 0; j < rule->column_count; j++)
            settled[rule->columns[j]] = true;
    }
}
