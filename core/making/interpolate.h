/* Making the values of a synthetic row, each valid for its column. */
#ifndef SMOTE_INTERPOLATE_H
#define SMOTE_INTERPOLATE_H

#include "sample/parents.h"

/* Fills reader->row with the parent's values, but NULL for its keys. */
void copy_parent(RowReader *reader, const Parents *parents, size_t parent);

/* Fills reader->row with the row that lies `gap` of the way from `base` to `neighbor`. */
void interpolate_parents(RowReader *reader, const Parents *parents, size_t base, size_t neighbor,
                         double gap);

/*
 * Sets a numeric column of reader->row from its numbers, which the caller has put at
 * reader->numbers + column.feature. They are rounded as the column needs, and take the type and
 * spelling of the parent `like`; wherever that parent's number is missing, so is the new one.
 */
void release_numbers(RowReader *reader, const Parents *parents, size_t index, size_t like);

#endif
