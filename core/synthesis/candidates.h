/* Rows of a release, or candidates for it, held as features. */
#ifndef SMOTE_CANDIDATES_H
#define SMOTE_CANDIDATES_H

#include "rules/rules.h"
#include "synthesis/exemplars.h"

/* Reading one makes its values, rounded and repaired, which may differ a little from its features.
 */
typedef struct Candidates {
    Batch batch;
    const Population *population;
    const Exemplars *exemplars;
    const Rules *rules;
    Features first;
    ClassId *classes;
    bool *broken; /* set by candidates_as_made(): whether each still breaks a rule */
} Candidates;

Candidates *candidates_new(const Population *population, const Exemplars *exemplars, size_t count);

static inline Features candidates_at(const Candidates *candidates, size_t index)
{
    return features_at(candidates->population->table, candidates->first, index);
}

void features_copy(const Table *table, Features to, Features from);

/* The features of the rows as they would be released. Point i is candidate i. */
Frame *candidates_as_made(Candidates *candidates);

#endif
