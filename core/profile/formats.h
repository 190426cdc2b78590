/* How a column's numbers or times are spelled, or why that is in doubt. */
#ifndef SMOTE_FORMATS_H
#define SMOTE_FORMATS_H

#include "profile/evidence.h"

/* These fill in `format`. They return no cause if every value can be read in it. */
Doubt find_number_format(const Evidence *column, Format *format);
Doubt find_time_format(const Evidence *column, Format *format);

/* What a copy of the column must be told, so that any part of it is read in this format. */
Setting setting_for(const Evidence *column, const Format *format);

#endif
