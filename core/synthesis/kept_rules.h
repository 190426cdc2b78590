/* The table's rules that a release keeps. A learned one yields where it would identify someone. */
#ifndef SMOTE_KEPT_RULES_H
#define SMOTE_KEPT_RULES_H

#include "rules/rules.h"
#include "synthesis/population.h"

/* Where the rules leave no room for new rows, they give way in these steps. */
typedef enum Leeway {
    LEEWAY_NONE,
    LEEWAY_IN_PRECISION, /* and in the checks on columns that a release leaves NULL */
    LEEWAY_IN_ALL_LEARNED,
    LEEWAY_COUNT
} Leeway;

typedef struct KeptRules {
    const Rules *by_leeway[LEEWAY_COUNT];
    /* For each number that a kept rule takes another value from, its real values. */
    struct Determinant {
        size_t feature;
        Holders holders;
    } * determinants;
    size_t determinant_count;
} KeptRules;

const KeptRules *kept_rules_learn(const Population *population);

/* Whether a rule would complete these numbers with the values of fewer than a crowd. */
bool kept_rules_expose(const KeptRules *kept, const double *numbers);

#endif
