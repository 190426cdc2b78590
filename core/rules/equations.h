/*
 * Sums and formulas are equations, each kept by computing one of its columns. They must be put in
 * an order in which none changes a column that an earlier one has used.
 */
#ifndef SMOTE_EQUATIONS_H
#define SMOTE_EQUATIONS_H

#include "rules/kinds.h"

/* Both take the learner's rules from `first` on. */

/* How many of them no order leaves a column to compute. */
size_t equations_count_circles(const Learner *learner, size_t first);

void equations_plan_repairs(Learner *learner, size_t first);

#endif
