#include "synthesis/kept_rules.h"

#include "rules/special_values.h"

enum {
    /* A rule that hands out real numbers yields if more of the rows than this have rare ones. */
    MOST_RARE_PERCENT = 10
};

/* The values of a column of single numbers, and whether too many rows have rare ones. */
typedef struct Rarity {
    bool is_known, is_high;
    Holders holders;
} Rarity;

static Rarity measure_rarity(const Population *population, size_t feature)
{
    SmoteJob *job = population->table->job;
    size_t count = population->frame->count, rare = 0;
    uint64_t *hashes = SMOTE_NEW(job, uint64_t, count);
    for (size_t row = 0; row < count; row++) {
        smote_check_step(job, row);
        hashes[row] = number_hash(frame_features(population->frame, row).numbers[feature]);
    }
    Holders holders = holders_count(&population->people, population->rows, hashes, count);
    for (size_t row = 0; row < count; row++) {
        smote_check_step(job, row);
        rare += holders_of(&holders, hashes[row]) == HELD_BY_FEW;
    }
    smote_free(job, hashes);
    return (Rarity){true, rare * 100 > count * MOST_RARE_PERCENT, holders};
}

/* Whether the rule may move a number to a real one, or look up another value by it. */
static bool uses_real_numbers(const Table *table, const Rule *rule)
{
    return table->columns[rule->columns[0]].width == 1 &&
           (rule->kind == RULE_SPECIAL_VALUE || rule->looks_up_numbers);
}

static bool would_identify(const Table *table, const Rule *rule, const Rarity *rarity)
{
    const SpecialValues *special = (const SpecialValues *)rule;
    if (rule->kind != RULE_SPECIAL_VALUE || special->only)
        return rarity->is_high;
    /* A heap may be the many rows of one person. */
    const Column *column = &table->columns[rule->columns[0]];
    for (size_t i = 0; i < special->count; i++) {
        double number = column_in_common_unit(column, special->list[i].value) + 0.0;
        if (holders_of(&rarity->holders, number_hash(number)) == HELD_BY_FEW)
            return true;
    }
    return false;
}

static bool names_withheld_column(const Population *population, const Rule *rule)
{
    for (size_t i = 0; i < rule->column_count; i++) {
        const Column *column = &population->table->columns[rule->columns[i]];
        if (!is_released(column) ||
            (column->role == ROLE_CATEGORY && population->maskings[column->feature].blanks))
            return true;
    }
    return false;
}

/* The first leeway under which the rule is not kept. */
static size_t firmness(const Population *population, const Rule *rule)
{
    const Table *table = population->table;
    bool withheld = names_withheld_column(population, rule);
    if (rule->needs_one_parent)
        return 0; /* it cannot be checked, and its columns must not all come from one person */
    if (rule->kind == RULE_GENERATED)
        return is_released(&table->columns[rule->columns[0]]) ? LEEWAY_COUNT : 0;
    if (rule->kind == RULE_CHECK)
        return withheld ? LEEWAY_IN_PRECISION : LEEWAY_COUNT;
    if (withheld)
        return 0;
    return rule->kind == RULE_PRECISION ? LEEWAY_IN_PRECISION : LEEWAY_IN_ALL_LEARNED;
}

const KeptRules *kept_rules_learn(const Population *population)
{
    const Table *table = population->table;
    const Rules *rules = rules_learn(sample_new(table));
    KeptRules *kept = SMOTE_NEW(table->job, KeptRules, 1);
    kept->determinants = SMOTE_NEW(table->job, struct Determinant, rules->count);
    Rarity *rarities = SMOTE_NEW(table->job, Rarity, table->numbers);
    bool *marks = SMOTE_NEW(table->job, bool, LEEWAY_COUNT * rules->count);
    for (size_t i = 0; i < rules->count; i++) {
        const Rule *rule = rules->list[i];
        size_t steps = firmness(population, rule),
               feature = table->columns[rule->columns[0]].feature;
        if (steps > 0 && uses_real_numbers(table, rule)) {
            if (!rarities[feature].is_known)
                rarities[feature] = measure_rarity(population, feature);
            if (would_identify(table, rule, &rarities[feature]))
                continue;
            if (rule->kind == RULE_DETERMINES)
                kept->determinants[kept->determinant_count++] =
                    (struct Determinant){feature, rarities[feature].holders};
        }
        for (size_t leeway = 0; leeway < steps; leeway++)
            marks[leeway * rules->count + i] = true;
    }
    for (size_t leeway = 0; leeway < LEEWAY_COUNT; leeway++)
        kept->by_leeway[leeway] = rules_subset(table, rules, marks + leeway * rules->count);
    return kept;
}

bool kept_rules_expose(const KeptRules *kept, const double *numbers)
{
    for (size_t i = 0; i < kept->determinant_count; i++) {
        const struct Determinant *determinant = &kept->determinants[i];
        if (holders_of(&determinant->holders, number_hash(numbers[determinant->feature])) ==
            HELD_BY_FEW)
            return true;
    }
    return false;
}
