/* Drawing candidates until each class has enough that may be released. */
#ifndef SMOTE_SCREENING_H
#define SMOTE_SCREENING_H

#include "synthesis/candidates.h"
#include "synthesis/generator.h"
#include "synthesis/guard.h"
#include "synthesis/kept_rules.h"
#include "synthesis/profiles.h"

typedef struct Screening {
    const Generator *generator;
    Guard *guard;
    const KeptRules *rules;
    Profiles *profiles; /* or NULL */
    bool matches_means;
    double drop_closest;      /* the share of candidates to drop for being nearest to real rows */
    const Distance *distance; /* needed only for that */
    uint64_t stream;
} Screening;

/* A class of which hardly any candidate passed. */
typedef struct Shortage {
    ClassId class_id; /* NO_CLASS if there was none */
    size_t drawn, passed;
    size_t broke_rules;
} Shortage;

/* Fills `release` with `targets[c]` rows of each class c, in random order, and sets its rules. */
Shortage screen_candidates(const Screening *screening, const size_t *targets, Candidates *release);

#endif
