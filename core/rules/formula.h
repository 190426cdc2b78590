/*
 * A column that is computed from others and then rounded: an amount from a quantity and a price, a
 * tax from a net price, a mean from three marks.
 */
#ifndef SMOTE_FORMULA_H
#define SMOTE_FORMULA_H

#include "rules/kinds.h"

enum {
    MOST_OPERANDS = 24
};

/* Stands for (base + scale * column) ^ power. */
typedef struct Operand {
    size_t column;
    double base, scale;
    int power;
    double rounding; /* how far the column may be from the number that the result came from */
} Operand;

/*
 * The first `multiplied` operands are multiplied, and the rest added. The result is that, times or
 * over the factor, plus the offset.
 */
typedef struct Formula {
    Rule rule;
    size_t result;
    const struct Precision *precision; /* of the result, or NULL */
    Operand operands[MOST_OPERANDS];
    size_t operand_count, multiplied;
    double coarseness; /* of the result: its rounding, as a share of its mean size */

    /* The rest is set by formula_fit(). */
    double factor, offset;
    bool divides;
    double digits;         /* of the factor, as a whole number: 825 for 0.0825 */
    bool is_approximate;   /* the operands were rounded after the result was computed */
    bool rounds_some_down; /* of the results that lie halfway */
} Formula;

/* Finds the plainest constants. Returns whether the excerpt bears them out with enough evidence. */
bool formula_fit(Formula *formula, const Learner *learner, size_t anchor_row);

void formula_add(Learner *learner, const Formula *formula);

/* How far rounding, and the errors of floats, may have moved a result. */
double formula_leeway(const Formula *formula, const Table *table, double result);

#endif
