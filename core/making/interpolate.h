/* The former names of making.h, until their callers have moved. */
#ifndef SMOTE_INTERPOLATE_H
#define SMOTE_INTERPOLATE_H

#include "making/making.h"
#include "making/writing.h"

#define copy_parent make_copy
#define interpolate_parents make_between

static inline void release_numbers(RowReader *reader, const Parents *parents, size_t index,
                                   size_t like)
{
    SmoteValue value = reader->row.values[index] = parent_values(parents, like)[index];
    if (is_finite_number(*parent_numbers(parents, like, index)))
        write_numbers(reader, parents->table, index, value);
}

#endif
