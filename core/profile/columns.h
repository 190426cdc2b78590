/* Completes a table's columns: each one's role, its format, and what a copy of it must be told. */
#ifndef SMOTE_COLUMNS_H
#define SMOTE_COLUMNS_H

#include "profile/evidence.h"

/* A column whose values leave a doubt gets the role ambiguous. */
void columns_describe(Table *table, const Hint *hints, const Survey *surveys);

#endif
