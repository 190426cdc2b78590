/* Writing a new row's numbers as values that are valid for their columns. */
#ifndef SMOTE_WRITING_H
#define SMOTE_WRITING_H

#include "sample/sample.h"

/* The nearest number that the column's type and role allow. */
SmoteValue round_for_type(const Column *column, SmoteValue number);

/* Whether the column's type has room for a number. */
static inline bool fits_type(const Column *column, SmoteValue number)
{
    const SmoteColumn *declared = column->declared;
    double real = smote_as_real(number);
    return isfinite(real) && (declared->least == declared->most ||
                              (real >= declared->least && real <= declared->most));
}

/*
 * Sets a numeric column of reader->row from its numbers, at reader->numbers + column.feature. They
 * take the type and spelling of `like`, a real value of the column that is not missing.
 */
void write_numbers(RowReader *reader, const Table *table, size_t index, SmoteValue like);

#endif
