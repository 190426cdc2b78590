/* Choosing the candidates that may be released: those that keep their distance from real rows. */
#ifndef SMOTE_SCREENING_H
#define SMOTE_SCREENING_H

#include "synthesis/generator.h"

typedef struct Screening {
    const Population *population;
    const Generator *generator;
    Points avoided; /* every real row, masked */
    Tally masked_rows;
    double drop_closest;
    uint64_t stream;
} Screening;

/*
 * Fills the two lists with `targets[c]` candidates of each class c, class by class. Fails if
 * hardly any of a class's candidates pass.
 */
void screen_candidates(const Screening *screening, const size_t *targets, ClassId *classes,
                       uint64_t *numbers);

#endif
