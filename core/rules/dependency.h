/*
 * Functional dependencies: rows that agree in an aspect of one column, the determinant, agree in an
 * aspect of another, the dependent.
 */
#ifndef SMOTE_DEPENDENCY_H
#define SMOTE_DEPENDENCY_H

#include "rules/aspect.h"

void dependency_add(Learner *learner, Aspect determinant, Aspect dependent);

/* Adds the weaker rule that the second aspect is true wherever the first is. */
void condition_add(Learner *learner, Aspect condition, Aspect consequence);

#endif
