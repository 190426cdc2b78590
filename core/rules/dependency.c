#include "rules/dependency.h"

#include "support/hash_index.h"

/* What the dependent is like in the rows that have one state of the determinant. */
typedef struct Outcome {
    uint64_t state;
    SmoteValue example; /* only if the dependent is the whole value */
} Outcome;

typedef struct Dependency {
    Rule rule;
    Aspect determinant, dependent;
    bool repairs;      /* false where a parent is at hand, whose own values are the better remedy */
    HashIndex states;  /* of the determinant */
    Outcome *outcomes; /* one for each of those */
    SmoteArena arena;
} Dependency;

/* The outcome that the row should have and lacks, or NULL. */
static const Outcome *missed_outcome(const Dependency *dependency, const Draft *draft)
{
    uint64_t given, found;
    if (!aspect_in_draft(&dependency->determinant, draft, &given))
        return NULL;
    uint32_t known = hash_index_find(&dependency->states, given);
    return known != HASH_ABSENT && aspect_in_draft(&dependency->dependent, draft, &found) &&
                   dependency->outcomes[known].state != found
               ? &dependency->outcomes[known]
               : NULL;
}

static bool holds(const Rule *rule, const Draft *draft)
{
    return !missed_outcome((const Dependency *)rule, draft);
}

/* That a value is present, or is not that one, does not say what it should be. */
static void repair(const Rule *rule, Draft *draft)
{
    const Dependency *dependency = (const Dependency *)rule;
    const Outcome *outcome = dependency->repairs ? missed_outcome(dependency, draft) : NULL;
    bool is_whole_value = dependency->dependent.kind == ASPECT_VALUE;
    if (!outcome || (!is_whole_value && !outcome->state))
        return;
    size_t index = dependency->dependent.column;
    const Column *column = &draft->table->columns[index];
    draft->values[index] = is_whole_value ? outcome->example : dependency->dependent.example;
    draft->inherited[index] = true;
    if (column->width > 0)
        table_numbers(draft->table, index, draft->values[index], draft->numbers + column->feature);
}

static bool confirm(Rule *rule, const Draft *draft)
{
    Dependency *dependency = (Dependency *)rule;
    SmoteJob *job = draft->table->job;
    uint64_t given, found;
    if (!aspect_in_real_row(&dependency->determinant, draft, &dependency->arena, &given) ||
        (rule->strength == STRENGTH_CONDITION && !given) ||
        !aspect_in_real_row(&dependency->dependent, draft, &dependency->arena, &found))
        return true;
    size_t known = dependency->states.count;
    uint32_t place = hash_index_add(job, &dependency->states, given);
    SMOTE_RESERVE(job, dependency->outcomes, dependency->states.count);
    Outcome *outcome = &dependency->outcomes[place];
    if (place == known)
        outcome->state = found;
    /* Of several spellings the lowest is kept, so that the order of the rows does not show. */
    SmoteValue value = draft->values[dependency->dependent.column];
    if (dependency->repairs && dependency->dependent.kind == ASPECT_VALUE &&
        (place == known || value_compare(value, outcome->example) < 0))
        outcome->example = value_keep(job, &dependency->arena, value);
    return outcome->state == found;
}

static void describe(const Rule *rule, const Table *table, SmoteText *words)
{
    const Dependency *dependency = (const Dependency *)rule;
    const Aspect *determinant = &dependency->determinant, *dependent = &dependency->dependent;
    if (!aspect_is_true_or_false(determinant)) {
        aspect_describe(determinant, table, words);
        aspect_describe_as_decided(dependent, table, words);
    } else if (rule->strength == STRENGTH_CONDITION) {
        aspect_describe(dependent, table, words);
        smote_append(words, " where ");
        aspect_describe(determinant, table, words);
    } else if (aspect_is_true_or_false(dependent)) {
        bool alike = dependency->outcomes[0].state == dependency->states.hashes[0];
        aspect_describe(dependent, table, words);
        smote_append(words, alike ? " just where " : " except where ");
        aspect_describe(determinant, table, words);
    } else {
        smote_append(words, "whether ");
        aspect_describe(determinant, table, words);
        aspect_describe_as_decided(dependent, table, words);
    }
}

static const RuleMethods METHODS = {RULE_DETERMINES, sizeof(Dependency), holds,
                                    describe,        .repair = repair,   .confirm = confirm};

static Rule *add_rule(Learner *learner, Aspect determinant, Aspect dependent)
{
    Dependency *dependency =
        learner_add(learner, &METHODS, (size_t[]){determinant.column, dependent.column}, 2);
    dependency->determinant = determinant;
    dependency->dependent = dependent;
    dependency->repairs = !learner->one_parent;
    return &dependency->rule;
}

void dependency_add(Learner *learner, Aspect determinant, Aspect dependent)
{
    Rule *rule = add_rule(learner, determinant, dependent);
    bool gives_value = dependent.kind == ASPECT_VALUE && !aspect_is_true_or_false(&determinant);
    rule->strength = gives_value ? STRENGTH_GIVES : STRENGTH_WHETHER;
    rule->needs_one_parent = learner->one_parent && gives_value;
    rule->looks_up_numbers =
        determinant.kind == ASPECT_VALUE && learner->table->columns[determinant.column].width > 0;
    learner->columns[determinant.column].has_calendar_parts |= determinant.kind >= ASPECT_HOUR;
}

void condition_add(Learner *learner, Aspect condition, Aspect consequence)
{
    add_rule(learner, condition, consequence)->strength = STRENGTH_CONDITION;
}
