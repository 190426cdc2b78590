/* CHECK constraints and generated columns, which the host evaluates. */
#include "host/constraints.h"
#include "rules/kinds.h"

typedef struct Declared {
    Rule rule;
    const SmoteExpression *expression;
    size_t number; /* in the host's list */
} Declared;

static bool evaluate(const Rule *rule, const Draft *draft, SmoteValue *result)
{
    SmoteSource *source = draft->table->source;
    return source->constraints->evaluate(source, ((const Declared *)rule)->number, draft->values,
                                         result);
}

/* New rows have no keys, and a release has no groups or names. */
static bool is_withheld(const Draft *draft, size_t column)
{
    Role role = draft->table->columns[column].role;
    return draft->values[column].type == SMOTE_NULL &&
           (role == ROLE_KEY || role == ROLE_GROUP || role == ROLE_CARRIED);
}

static bool holds(const Rule *rule, const Draft *draft)
{
    const Table *table = draft->table;
    SmoteValue result;
    if (rule->needs_one_parent)
        return true;
    bool evaluated = evaluate(rule, draft, &result);
    size_t first = rule->columns[0];
    if (evaluated && (rule->kind == RULE_CHECK ||
                      value_compare(table_meaning(table, first, result),
                                    table_meaning(table, first, draft->values[first])) == 0))
        return true;
    /* Where there is a parent, its columns are the remedy for any failure. */
    for (size_t i = 0; !draft->inherited && i < rule->column_count; i++)
        if (is_withheld(draft, rule->columns[i]))
            return true;
    return false;
}

bool generate_column(const Rule *rule, Draft *draft)
{
    SmoteValue result;
    if (!evaluate(rule, draft, &result))
        return false;
    draft->values[rule->columns[0]] = result;
    return true;
}

static void describe(const Rule *rule, const Table *table, SmoteText *words)
{
    if (rule->kind == RULE_GENERATED)
        smote_append_format(words, "%s is ", rule_column_name(rule, table, 0));
    smote_append(words, ((const Declared *)rule)->expression->sql);
}

static const RuleMethods GENERATED = {RULE_GENERATED, sizeof(Declared), holds,
                                      .describe = describe};
static const RuleMethods CHECK = {RULE_CHECK, sizeof(Declared), holds, .describe = describe};

/* Whether a new row's inputs to the expression may differ from those of its one parent. */
static bool inputs_vary(const Learner *learner, const SmoteExpression *expression)
{
    for (size_t i = 0; i < expression->column_count; i++) {
        const Column *column = &learner->table->columns[expression->columns[i]];
        if (column->width > 0 || learner->columns[expression->columns[i]].generated ||
            (column->role == ROLE_KEY && expression->generates))
            return true;
    }
    return !learner->one_parent;
}

static void add_declared(Learner *learner, const SmoteExpression *expression, size_t number)
{
    size_t *columns = SMOTE_NEW(learner->table->job, size_t, expression->column_count + 1);
    size_t count = 0;
    if (expression->generates)
        columns[count++] = expression->generated_column;
    for (size_t i = 0; i < expression->column_count; i++)
        columns[count++] = expression->columns[i];
    if (count == 0)
        return;
    Declared *declared =
        learner_add(learner, expression->generates ? &GENERATED : &CHECK, columns, count);
    declared->rule.needs_one_parent =
        !expression->can_evaluate || !inputs_vary(learner, expression);
    declared->expression = expression;
    declared->number = number;
    if (expression->generates)
        learner->columns[columns[0]].generated = true;
}

void find_declared(Learner *learner)
{
    SmoteSource *source = learner->table->source;
    size_t count = 0;
    const SmoteExpression *expressions =
        source->constraints ? source->constraints->list(source, &count) : NULL;
    for (size_t i = 0; i < count; i++)
        if (expressions[i].generates)
            add_declared(learner, &expressions[i], i);
    for (size_t i = 0; i < count; i++)
        if (!expressions[i].generates)
            add_declared(learner, &expressions[i], i);
}
