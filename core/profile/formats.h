/* How a column's numbers or times are spelled, if that is what it holds; or why that is in doubt.
 */
#ifndef SMOTE_FORMATS_H
#define SMOTE_FORMATS_H

#include "profile/hints.h"
#include "profile/survey.h"

/* One column, with all that is known of it. */
typedef struct Evidence {
    const Table *table;
    size_t index;
    const SmoteColumn *declared;
    const Hint *hint;
    const Survey *survey;

    size_t values, stored_numbers, numbers; /* the last counts those in text too */
    Spelling time_spelling;                 /* dates or clocks, whichever it has more of */
    size_t times;
    bool decimal_in_doubt;
    DecimalMark decimal;
    NumberFacts facts; /* with that mark */
} Evidence;

Evidence evidence_for(const Table *table, size_t column, const Hint *hint, const Survey *survey);

/* Whether its type lets it hold any text. */
static inline bool holds_any_text(const Evidence *column)
{
    return column->declared->kind == SMOTE_KIND_TEXT || column->declared->kind == SMOTE_KIND_ANY;
}

static inline bool has_units(const Evidence *column)
{
    const NumeralFacts *numerals = &column->survey->numerals;
    return numerals->with_unit[0].type != SMOTE_NULL || numerals->with_word[0].type != SMOTE_NULL;
}

/* Whether all of its values are numbers like 20240229. */
static inline bool holds_date_numbers(const Evidence *column)
{
    return column->numbers == column->values && !column->facts.has_fraction &&
           !column->facts.has_other_than_dates && !has_units(column);
}

/* These fill in `format`. They return no cause if every value can be read in it. */
Doubt find_number_format(const Evidence *column, Format *format);
Doubt find_time_format(const Evidence *column, Format *format);

/* What a copy of the column must be told, so that any part of it is read in this format. */
Setting setting_for(const Evidence *column, const Format *format);

#endif
