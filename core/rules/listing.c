/* Choosing the rules that are worth telling a person. */
#include "rules/special_values.h"
#include "support/hash_index.h"
#include "support/random.h"

/* For each pair of columns, the last of the strongest learned rules that link them. */
typedef struct Links {
    HashIndex pairs;
    const Rule **strongest;
} Links;

static uint64_t pair_of(const Rule *rule, size_t place)
{
    uint64_t one = rule->columns[0], other = rule->columns[place];
    return random_draw(SMOTE_MIN(one, other), SMOTE_MAX(one, other));
}

static void note_links(SmoteJob *job, Links *links, const Rule *rule)
{
    bool is_equation = rule->kind == RULE_SUM || rule->kind == RULE_FORMULA;
    for (size_t i = 1; i < rule->column_count && (is_equation || rule->kind == RULE_DETERMINES);
         i++) {
        size_t known = links->pairs.count;
        uint32_t place = hash_index_add(job, &links->pairs, pair_of(rule, i));
        links->strongest =
            smote_reserve(job, links->strongest, links->pairs.count, sizeof(const Rule *));
        if (place == known || rule->strength >= links->strongest[place]->strength)
            links->strongest[place] = rule;
    }
}

static bool is_worth_listing(const Rules *rules, const Links *links, const Rule *rule)
{
    const SpecialValues *special = rules->columns[rule->columns[0]].special;
    if (rule->kind == RULE_PRECISION || rule->kind == RULE_RANGE)
        return !special || !special->only || special->has_exceptions || special->count > FEW_VALUES;
    if (rule->kind != RULE_DETERMINES && rule->kind != RULE_ORDER)
        return true;
    uint32_t place = hash_index_find(&links->pairs, pair_of(rule, 1));
    const Rule *strongest = place == HASH_ABSENT ? rule : links->strongest[place];
    if (rule->kind == RULE_ORDER)
        return strongest->strength < STRENGTH_GIVES;
    /* Two of these usually say one thing, each from its own side. */
    if (rule->strength == STRENGTH_WHETHER)
        return strongest == rule;
    return rule->strength == strongest->strength;
}

const Rules *rules_worth_listing(const Table *table, const Rules *rules)
{
    Links links = {0};
    bool *listed = SMOTE_NEW(table->job, bool, rules->count);
    for (size_t i = 0; i < rules->count; i++)
        note_links(table->job, &links, rules->list[i]);
    for (size_t i = 0; i < rules->count; i++)
        listed[i] = is_worth_listing(rules, &links, rules->list[i]);
    return rules_subset(table, rules, listed);
}
