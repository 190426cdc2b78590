/*
 * The rules of a table: those that its schema declares, and those that its rows plainly follow.
 * They name columns by number, so they serve any table that has the same columns and roles.
 */
#ifndef SMOTE_RULES_H
#define SMOTE_RULES_H

#include "sample/sample.h"

/* The values of the samplers' option `rules`. */
enum {
    RULES_ALL,
    RULES_NONE
};

/* In the order in which a row is repaired. */
typedef enum RuleKind {
    RULE_PRECISION,
    RULE_SPECIAL_VALUE,
    RULE_RANGE,
    RULE_DETERMINES,
    RULE_UNIT_LENGTH,
    RULE_ORDER,
    RULE_SUM, /* sums and formulas are repaired together */
    RULE_FORMULA,
    RULE_GENERATED,
    RULE_CHECK,
    RULE_KIND_COUNT
} RuleKind;

extern const char *const RULE_KIND_NAMES[RULE_KIND_COUNT];

/* How much a rule says about the columns that it links. */
typedef enum Strength {
    STRENGTH_CONDITION, /* pregnancies is 0 where sex is M */
    STRENGTH_WHETHER,   /* smoker says whether cigarettes is 0 */
    STRENGTH_GIVES,     /* town gives country */
    STRENGTH_BANDS,     /* age gives age group, in 4 bands */
    STRENGTH_EQUATION,
} Strength;

/* Each kind embeds this at the start of its own struct. */
typedef struct Rule {
    RuleKind kind;
    const struct RuleMethods *methods;
    /* First comes the determinant, the lesser, the total, or the computed column. */
    const size_t *columns;
    size_t column_count;
    bool needs_one_parent; /* it is kept by taking all of its columns from one real row */
    bool looks_up_numbers; /* a repair hands out the value that goes with one real number */
    Strength strength;
} Rule;

static inline bool rule_is_declared(const Rule *rule)
{
    return rule->kind >= RULE_GENERATED;
}

/* What the rules ask of one column. */
typedef struct ColumnRules {
    const struct Precision *precision;
    const struct SpecialValues *special;
    const struct Range *range;
    bool inherited; /* by a rule that needs one parent */
    bool linked;    /* by a rule that is checked on each whole row */
    bool generated;
    bool computed;            /* by a formula */
    bool has_calendar_parts;  /* it is a time whose weekday, say, decides another column */
    bool binds_interpolation; /* a number between two valid ones may be invalid */
} ColumnRules;

typedef struct Rules {
    const Rule **list; /* in order of kind */
    size_t count;
    const Rule **row_rules; /* those that are checked on each whole row */
    size_t row_rule_count;
    ColumnRules *columns;
    bool needs_host; /* to evaluate a declared rule, so no worker may check or make a row */
} Rules;

/*
 * For a sampler, before it loads parents: sets sample->rules, unless it has some already. They are
 * learned from the classes marked in `classes`, or with NULL from all. Rules that hold of their own
 * accord when all discrete values come from one parent are left out.
 */
void rules_adopt(Sample *sample, const bool *classes);

/* Every rule of the rows that the sample has not dropped, for rows that have no one parent. */
const Rules *rules_learn(const Sample *sample);

/* Those of `rules` that are marked in `kept`. */
const Rules *rules_subset(const Table *table, const Rules *rules, const bool *kept);

/* Leaves out those that a stronger rule about the same columns makes plain. */
const Rules *rules_worth_listing(const Table *table, const Rules *rules);

/* Whether `number`, a meaning, is a special value of the column. `rules` may be NULL. */
bool rules_is_special(const Rules *rules, size_t column, SmoteValue number);

/*
 * How many rules a row of stored values breaks. A missing key, group or carried value breaks none.
 * Overwrites the reader's row, and may call the host.
 */
size_t rules_count_broken(const Rules *rules, RowReader *reader, const SmoteValue *values);

const char *rule_in_words(const Rule *rule, const Table *table);

#endif
