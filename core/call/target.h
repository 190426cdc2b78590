/* The columns of the table that smote_into writes. */
#ifndef SMOTE_TARGET_H
#define SMOTE_TARGET_H

#include "table/table.h"

/* Fills in all but the name. */
void target_describe(SmoteTarget *target, const Table *table, bool provenance);

#endif
