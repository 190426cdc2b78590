/* What each kind of rule provides, and how it is found. */
#ifndef SMOTE_KINDS_H
#define SMOTE_KINDS_H

#include "rules/draft.h"
#include "rules/excerpt.h"

typedef struct RuleMethods {
    RuleKind kind;
    size_t size; /* of the struct that starts with the Rule */
    bool (*holds)(const Rule *rule, const Draft *draft);
    void (*describe)(const Rule *rule, const Table *table, SmoteText *words);
    /* The rest may be NULL. */
    void (*repair)(const Rule *rule, Draft *draft);
    /* Takes in a real row, in any order, and loosens the rule to fit it. Returns false if the row
     * disproves it. Without this, any row that breaks the rule does. */
    bool (*confirm)(Rule *rule, const Draft *draft);
} RuleMethods;

/*
 * Evidence is the negative logarithm of the chance that unrelated columns would follow a rule. This
 * much is one chance in 100,000. A search adds the logarithm of the number of rules that it tries.
 */
static const double ENOUGH_EVIDENCE = 11.5;

typedef struct Learner {
    const Table *table;
    const Excerpt *excerpt;
    bool one_parent; /* new rows will take all their discrete values from one real row */
    Rule **rules;
    size_t count;
    ColumnRules *columns; /* the rules of single columns, as far as they are known */
} Learner;

/*
 * A sampler asks less, since its classes may be tiny, and a rule that is chance costs it little:
 * some numbers come from a parent that could have been blended.
 */
static inline double evidence_needed(const Learner *learner)
{
    return learner->one_parent ? ENOUGH_EVIDENCE / 2 : ENOUGH_EVIDENCE;
}

/* Adds a rule, and returns its struct, zeroed past the Rule. It copies the columns. */
void *learner_add(Learner *learner, const RuleMethods *methods, const size_t *columns,
                  size_t count);

/* Orders the rules from `first` on by `key`. */
void learner_sort(Learner *learner, size_t first, double (*key)(const Learner *, const Rule *));

void find_declared(Learner *learner);
void find_dependencies(Learner *learner);
void find_conditions(Learner *learner);
void find_bands(Learner *learner);
void find_unit_lengths(Learner *learner);
void find_orders(Learner *learner);
void find_sums(Learner *learner);
void find_formulas(Learner *learner, size_t first_sum);

/* Computes the column of a rule of the kind RULE_GENERATED. Returns false if the host cannot. */
bool generate_column(const Rule *rule, Draft *draft);

/* For describe(). */
static inline const char *rule_column_name(const Rule *rule, const Table *table, size_t place)
{
    return table->columns[rule->columns[place]].declared->name;
}

const char *short_number(SmoteJob *job, double number);

void append_value(SmoteText *words, const Table *table, size_t column, SmoteValue value);

/* Appends a number as its column would show it. `like` is one of the column's values. */
void append_number(SmoteText *words, const Table *table, size_t column, SmoteValue like,
                   double number);

#endif
