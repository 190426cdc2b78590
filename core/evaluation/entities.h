/*
 * Finds columns that stand for an entity, such as a patient, though neither their name nor their
 * declaration says so. Rows with one value of such a column are alike in several other features.
 */
#ifndef SMOTE_ENTITIES_H
#define SMOTE_ENTITIES_H

#include "sample/contents.h"

/*
 * The first few such columns, with those of numbers and times last. The repeating parts of a key
 * count too. `shuffled` holds the sample's rows, of which the first are examined.
 */
ColumnList find_entity_columns(const Sample *sample, const uint32_t *shuffled, size_t count);

#endif
