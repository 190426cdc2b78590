/* Columns that add up: to another column, or to a constant such as 100. */
#ifndef SMOTE_SUM_H
#define SMOTE_SUM_H

#include "rules/kinds.h"

/* A column times its weight, which is 1 or -1 times its scale. */
typedef struct Term {
    size_t column;
    double weight;
    bool is_new; /* no sum has it yet */
} Term;

/*
 * Adds the rule that the terms have the same sum in every row, if the excerpt bears that out with
 * enough evidence. `time_unit`, in microseconds, is what the weights of times count in.
 */
bool sum_try(Learner *learner, const Term *terms, size_t count, double time_unit);

/* Chooses the columns that a repair may compute, from those that are not `settled`. */
void sum_plan_repair(Rule *rule, const Learner *learner, const bool *settled);

#endif
