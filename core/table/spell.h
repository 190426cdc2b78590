/* Writing a new number as text, in the way that its column spells numbers. */
#ifndef SMOTE_SPELL_H
#define SMOTE_SPELL_H

#include "table/table.h"

/*
 * The inverse of table_meaning(): `number` in the type and spelling of `like`, a value of the
 * column that is not missing. Returns `like` if it cannot be written so. Workers may call this.
 */
SmoteValue spell_number(const Column *column, SmoteValue number, SmoteValue like,
                        char text[SPELLING_CAPACITY]);

/* `scale` is the digits after the point, and may be negative. */
double round_to_scale(double real, int scale);

#endif
