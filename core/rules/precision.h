/* How a column's numbers are rounded: to two decimals, to multiples of 25, to whole days. */
#ifndef SMOTE_PRECISION_H
#define SMOTE_PRECISION_H

#include "rules/kinds.h"

enum {
    MOST_DECIMALS = 15
};

/* Steps and the origin are counted in the last decimal place: in cents, if `decimals` is 2. */
typedef struct Precision {
    Rule rule;
    int decimals, usual_decimals;
    int64_t origin;
    int64_t steps[MOST_DECIMALS + 1];  /* between the valid numbers that have so many decimals */
    double largest[MOST_DECIMALS + 1]; /* any number that is larger in size has fewer */
    int64_t plain_step; /* the last place, or a unit of time, without regard to multiples */
    bool single;        /* the numbers are floats */
    bool has_exceptions;
} Precision;

/* Sets the column's `precision` in the learner, unless its numbers are not rounded. */
void find_precision(Learner *learner, size_t column);

/* The nearest valid number that has no more than `most_decimals`. */
SmoteValue precision_round(const Precision *precision, SmoteValue number, int most_decimals);

/* The decimals that a number has, up to those of the column. */
int precision_decimals_of(const Precision *precision, double number);

/* The distance between the usual numbers near `number`; and the same, were they not multiples. */
double precision_spacing(const Precision *precision, double number);
double precision_plain_spacing(const Precision *precision);

/* The nearest `origin` + n * `step`. The origin is from 0 to below the step. */
int64_t round_to_step(int64_t integer, int64_t origin, int64_t step);

/* The plural name of the largest unit of time of which `microseconds` is a multiple. */
const char *time_unit_name(int64_t microseconds);

#endif
