/*
 * Rules are looked for in an excerpt of the rows, which bounds the cost. All the rows then have
 * their say, in one pass that loosens or drops any rule that they contradict.
 */
#include "rules/equations.h"
#include "rules/precision.h"
#include "rules/range.h"
#include "rules/special_values.h"
#include "support/sort.h"

void *learner_add(Learner *learner, const RuleMethods *methods, const size_t *columns, size_t count)
{
    SmoteJob *job = learner->table->job;
    size_t *copy = memcpy(SMOTE_NEW(job, size_t, count), columns, count * sizeof *columns);
    Rule *added = smote_alloc(job, 1, methods->size);
    *added = (Rule){methods->kind, methods, copy, .column_count = count};
    learner->rules = smote_reserve(job, learner->rules, learner->count + 1, sizeof(Rule *));
    return learner->rules[learner->count++] = added;
}

void learner_sort(Learner *learner, size_t first, double (*key)(const Learner *, const Rule *))
{
    SmoteJob *job = learner->table->job;
    SmoteMark mark = smote_mark(job);
    size_t count = learner->count - first;
    uint64_t *keys = SMOTE_NEW(job, uint64_t, count);
    uint32_t *places = SMOTE_NEW(job, uint32_t, count);
    Rule **unsorted = SMOTE_NEW(job, Rule *, count);
    for (size_t i = 0; i < count; i++) {
        unsorted[i] = learner->rules[first + i];
        keys[i] = sort_key_of(key(learner, unsorted[i]));
        places[i] = (uint32_t)i;
    }
    sort_by_key(job, keys, places, count);
    for (size_t i = 0; i < count; i++)
        learner->rules[first + i] = unsorted[places[i]];
    smote_release(job, mark);
}

static bool is_about_one_number(const Rule *rule)
{
    return rule->kind <= RULE_RANGE;
}

static void index_rule(Rules *rules, const Table *table, const Rule *rule)
{
    ColumnRules *first = &rules->columns[rule->columns[0]];
    if (rule->kind == RULE_PRECISION)
        first->precision = (const Precision *)rule;
    else if (rule->kind == RULE_SPECIAL_VALUE)
        first->special = (const SpecialValues *)rule;
    else if (rule->kind == RULE_RANGE)
        first->range = (const Range *)rule;

    /* A new row keeps its parent's class, and has no key. */
    Role role = table->columns[rule->columns[0]].role;
    if (rule->kind == RULE_GENERATED && role == ROLE_KEY)
        return;
    bool on_row = !is_about_one_number(rule) && !rule->needs_one_parent;
    first->generated |= rule->kind == RULE_GENERATED && on_row && role != ROLE_LABEL;
    first->computed |= rule->kind == RULE_FORMULA;
    rules->needs_host |= on_row && rule_is_declared(rule);
    if (on_row)
        rules->row_rules[rules->row_rule_count++] = rule;
    for (size_t i = 0; i < rule->column_count; i++) {
        ColumnRules *column = &rules->columns[rule->columns[i]];
        column->inherited |= rule->needs_one_parent;
        column->linked |= on_row;
        column->binds_interpolation |= rule->kind != RULE_RANGE;
    }
}

static Rules *rules_new(const Table *table, size_t capacity)
{
    Rules *rules = SMOTE_NEW(table->job, Rules, 1);
    rules->list = SMOTE_NEW(table->job, const Rule *, capacity);
    rules->row_rules = SMOTE_NEW(table->job, const Rule *, capacity);
    rules->columns = SMOTE_NEW(table->job, ColumnRules, table->column_count);
    return rules;
}

static void rules_append(Rules *rules, const Table *table, const Rule *rule)
{
    rules->list[rules->count++] = rule;
    index_rule(rules, table, rule);
}

static void find_learned(Learner *learner)
{
    for (size_t i = 0; i < learner->table->column_count; i++) {
        const ExcerptColumn *held = &learner->excerpt->columns[i];
        if (!held->values || held->present == 0)
            continue;
        smote_check(learner->table->job);
        if (excerpt_suffices(learner->excerpt, excerpt_numbers_seen(learner->excerpt, i))) {
            find_precision(learner, i);
            find_special_values(learner, i);
            find_range(learner, i);
        }
    }
    find_dependencies(learner);
    find_conditions(learner);
    find_bands(learner);
    find_unit_lengths(learner);
    find_orders(learner);
    size_t first_sum = learner->count;
    find_sums(learner);
    find_formulas(learner, first_sum);
    equations_plan_repairs(learner, first_sum);
}

/* A sampler loses nothing by a rule of one column that a few rows break, and so does not ask. */
static bool needs_confirming(const Learner *learner, const Rule *rule)
{
    return !rule_is_declared(rule) && !(learner->one_parent && is_about_one_number(rule));
}

/* Sets each rule that a row disproves to NULL. */
static void confirm_rules(Learner *learner, const Sample *sample, const uint32_t *rows,
                          size_t row_count)
{
    const Table *table = learner->table;
    size_t *open = SMOTE_NEW(table->job, size_t, learner->count), open_count = 0;
    for (size_t i = 0; i < learner->count; i++)
        if (needs_confirming(learner, learner->rules[i]))
            open[open_count++] = i;
    RowReader *reader = row_reader_new(sample);
    for (size_t row = 0; row < row_count && open_count > 0; row++) {
        smote_check_step(table->job, row * 16);
        row_read(reader, rows[row]);
        Draft draft = draft_of_real_row(NULL, reader);
        for (size_t i = open_count; i-- > 0;) {
            Rule *rule = learner->rules[open[i]];
            const RuleMethods *methods = rule->methods;
            if (!(methods->confirm ? methods->confirm(rule, &draft)
                                   : methods->holds(rule, &draft))) {
                learner->rules[open[i]] = NULL;
                open[i] = open[--open_count];
            }
        }
    }
}

static uint32_t *list_rows(const Sample *sample, const bool *classes, size_t *count)
{
    const Table *table = sample->table;
    uint32_t *rows = smote_alloc_unzeroed(table->job, table->row_count, sizeof *rows);
    *count = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        smote_check_step(table->job, row);
        ClassId class_id = table->row_classes[row];
        if (sample_has(sample, row) && (!classes || (class_id != NO_CLASS && classes[class_id])))
            rows[(*count)++] = (uint32_t)row;
    }
    return rows;
}

static double kind_order(const Learner *learner, const Rule *rule)
{
    return rule->kind == RULE_FORMULA ? RULE_SUM : rule->kind;
}

static const Rules *learn(const Sample *sample, const bool *classes, bool one_parent)
{
    const Table *table = sample->table;
    SmoteJob *job = table->job;
    Learner learner = {.table = table,
                       .one_parent = one_parent,
                       .columns = SMOTE_NEW(job, ColumnRules, table->column_count)};
    find_declared(&learner);
    bool *generated = SMOTE_NEW(job, bool, table->column_count);
    for (size_t i = 0; i < table->column_count; i++)
        generated[i] = learner.columns[i].generated;

    size_t row_count;
    uint32_t *rows = list_rows(sample, classes, &row_count);
    if (row_count > 0) {
        smote_phase(job, "learning rules", (int64_t)row_count);
        Excerpt *excerpt = excerpt_draw(sample, rows, row_count, generated);
        learner.excerpt = excerpt;
        find_learned(&learner);
        learner_sort(&learner, 0, kind_order);
        if (excerpt->complete && one_parent)
            confirm_rules(&learner, sample, excerpt->rows, excerpt->row_count);
        else
            confirm_rules(&learner, sample, rows, row_count);
        excerpt_free(excerpt);
    }
    smote_free(job, rows);

    Rules *rules = rules_new(table, learner.count);
    for (size_t i = 0; i < learner.count; i++)
        if (learner.rules[i])
            rules_append(rules, table, learner.rules[i]);
    return rules;
}

void rules_adopt(Sample *sample, const bool *classes)
{
    if (!sample->rules)
        sample->rules = learn(sample, classes, true);
    sample->needs_host |= sample->rules->needs_host;
}

const Rules *rules_learn(const Sample *sample)
{
    return learn(sample, NULL, false);
}

const Rules *rules_subset(const Table *table, const Rules *rules, const bool *kept)
{
    Rules *subset = rules_new(table, rules->count);
    for (size_t i = 0; i < rules->count; i++)
        if (kept[i])
            rules_append(subset, table, rules->list[i]);
    return subset;
}

bool rules_is_special(const Rules *rules, size_t column, SmoteValue number)
{
    const SpecialValues *special = rules ? rules->columns[column].special : NULL;
    return special && is_finite_number(number) &&
           special_values_include(special, smote_as_real(number));
}

size_t rules_count_broken(const Rules *rules, RowReader *reader, const SmoteValue *values)
{
    memmove(reader->row.values, values, reader->sample->table->column_count * sizeof *values);
    Draft draft = draft_of_real_row(rules, reader);
    size_t broken = 0;
    for (size_t i = 0; i < rules->count; i++)
        broken += !rules->list[i]->methods->holds(rules->list[i], &draft);
    return broken;
}
