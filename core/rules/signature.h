/*
 * A few rows give each operand of a formula a signature, from which the formula's constants have
 * dropped out. The signatures of a true formula add up to 0, so most false ones cost one addition.
 */
#ifndef SMOTE_SIGNATURE_H
#define SMOTE_SIGNATURE_H

#include <stdlib.h>

#include "rules/formula.h"

/* Coarse numbers often pass one test by chance, so there are several, each on three rows. */
enum {
    SIGNATURE_TESTS = 3,
    PROBED_ROWS = SIGNATURE_TESTS + 2,
};

typedef struct Signature {
    double values[SIGNATURE_TESTS];
    double slacks[SIGNATURE_TESTS]; /* how far rounding may have moved each */
} Signature;

/* The rows on which the formulas for one result are tested. */
typedef struct Probe {
    const Excerpt *excerpt;
    size_t rows[PROBED_ROWS];
    double results[PROBED_ROWS], leeways[PROBED_ROWS];
} Probe;

/* Takes the first of `rows`, all those of the excerpt, that will do. Returns false if too few do.
 */
bool probe_choose(Probe *probe, const Excerpt *excerpt, const uint32_t *rows,
                  const Formula *formula);

/* In a product. */
Signature signature_of_result(const Probe *probe);
Signature signature_of_factor(const Probe *probe, const Operand *operand);

/* In a sum, whose result has none. The term is the product of `count` plain operands. */
Signature signature_of_term(const Probe *probe, const Operand *operands, size_t count);

static inline Signature signature_times(Signature signature, int times)
{
    for (size_t i = 0; i < SIGNATURE_TESTS; i++) {
        signature.values[i] *= times;
        signature.slacks[i] *= abs(times);
    }
    return signature;
}

static inline Signature signature_sum(Signature one, const Signature *other)
{
    for (size_t i = 0; i < SIGNATURE_TESTS; i++) {
        one.values[i] += other->values[i];
        one.slacks[i] += other->slacks[i];
    }
    return one;
}

/* Never, if a probed number is missing. */
static inline bool signatures_cancel(const Signature *one, const Signature *other)
{
    for (size_t i = 0; i < SIGNATURE_TESTS; i++)
        if (!(fabs(one->values[i] + other->values[i]) <= one->slacks[i] + other->slacks[i]))
            return false;
    return true;
}

#endif
