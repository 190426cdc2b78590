/* What becomes of a table's group columns when it is split or modelled. */
#ifndef SMOTE_GROUPING_H
#define SMOTE_GROUPING_H

#include "sample/sample.h"

/*
 * The group column whose rows are most alike in label and features, or a coarser one that contains
 * it. A column of another role is chosen if it stands for an entity that would give the label away.
 * NO_COLUMN if there is neither. `shuffled` holds the sample's rows.
 */
size_t choose_group_column(const Sample *sample, const uint32_t *shuffled, size_t count);

/*
 * The table as a model sees it, with group columns as categories. Test rows would have only new
 * values of `dealt_by`, which may be NO_COLUMN, or of a column within it, so those are left out.
 */
const Table *table_for_models(const Sample *sample, size_t dealt_by);

/* The same for two tables, leaving out a group column of which they share no value. */
void tables_for_models(const Table **train, const Table **test);

#endif
