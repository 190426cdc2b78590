/* One column with all that is known of it, and what the role rules ask about its values. */
#ifndef SMOTE_EVIDENCE_H
#define SMOTE_EVIDENCE_H

#include "profile/hints.h"
#include "profile/survey.h"

typedef struct Evidence {
    const Table *table;
    size_t index;
    const SmoteColumn *declared;
    const Hint *hint;
    const Survey *survey;

    size_t values, stored_numbers, numbers; /* the last counts those in text too */
    Spelling time_spelling;                 /* dates or clocks, whichever it has more of */
    size_t times;
    bool word_is_unit; /* as in 12 boxes */
    bool decimal_in_doubt;
    DecimalMark decimal;
    NumberFacts facts; /* with that mark */
} Evidence;

Evidence evidence_for(const Table *table, size_t column, const Hint *hint, const Survey *survey);

/* Whether the survey found such an example. */
static inline bool exists(SmoteValue example)
{
    return example.type != SMOTE_NULL;
}

/* Whether its type lets it hold any text. */
static inline bool holds_any_text(const Evidence *column)
{
    return column->declared->kind == SMOTE_KIND_TEXT || column->declared->kind == SMOTE_KIND_ANY;
}

static inline bool has_units(const Evidence *column)
{
    const NumeralFacts *numerals = &column->survey->numerals;
    return exists(numerals->with_unit[0]) || exists(numerals->with_word[0]);
}

/* Whether all of its values are numbers like 20240229. */
static inline bool holds_date_numbers(const Evidence *column)
{
    return column->numbers == column->values && !column->facts.has_fraction &&
           !column->facts.has_other_than_dates && !has_units(column);
}

static inline size_t different_values(const Evidence *column)
{
    return distinct_count(&column->survey->distinct);
}

static inline bool has_words(const Evidence *column)
{
    return survey_words(column->survey) > 0;
}

static inline bool holds_numbers(const Evidence *column)
{
    return column->numbers == column->values;
}

static inline bool holds_bare_wholes(const Evidence *column)
{
    return holds_numbers(column) && !column->facts.has_fraction && !has_units(column);
}

/* Numbers with fractions or units are quantities, whatever the column's name. */
static inline bool holds_measurements(const Evidence *column)
{
    return holds_numbers(column) && !holds_bare_wholes(column);
}

/* Beside a negative number or a fraction, a plus is only a sign. */
static inline bool has_plus_signs(const Evidence *column)
{
    const NumeralFacts *numerals = &column->survey->numerals;
    return numerals->signs >> SIGN_PLUS == 1 && column->stored_numbers == 0 &&
           !numerals->has_non_integer[column->decimal] && !has_units(column);
}

/* Digits that would lose something as a number. */
static inline bool holds_codes(const Evidence *column)
{
    const NumeralFacts *numerals = &column->survey->numerals;
    return holds_any_text(column) &&
           (numerals->has_leading_zero || numerals->has_overlong_integer || has_plus_signs(column));
}

#endif
