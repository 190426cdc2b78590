/* The columns of the table that smote_into writes. */
#ifndef SMOTE_TARGET_H
#define SMOTE_TARGET_H

#include "call/plan.h"
#include "table/table.h"

/* Fills in what the source decides. */
void target_describe(SmoteTarget *target, const SamplerCall *call, const Table *table);

#endif
