/* Chooses the column whose groups stay together when no option names one. */
#ifndef SMOTE_GROUPING_H
#define SMOTE_GROUPING_H

#include "sample/sample.h"

/*
 * The group column whose rows are most alike in label and features, or a coarser one that contains
 * it. A column of another role is chosen if it stands for an entity that would give the label away.
 * NO_COLUMN if there is neither. `shuffled` holds the sample's rows.
 */
size_t choose_group_column(const Sample *sample, const uint32_t *shuffled, size_t count);

#endif
