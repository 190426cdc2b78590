#include "profile/evidence.h"

/*
 * Whether `mark`, which is always followed by three digits, parts the thousands. A program that
 * wrote 1,910 for 1.91 would not write 850 without decimals.
 */
static bool parts_thousands(const Evidence *column, DecimalMark mark)
{
    const NumeralFacts *numerals = &column->survey->numerals;
    if (!exists(numerals->doubtful[mark]) || exists(numerals->doubtful[other_mark(mark)]) ||
        numerals->has_ungrouped_thousands)
        return false;
    if (mark == DECIMAL_COMMA && numerals->has_point_currency)
        return true;
    if (mark == DECIMAL_POINT && (!holds_any_text(column) || column->stored_numbers > 0))
        return false;
    return numerals->doubtful_ends_in_zero[mark] &&
           (numerals->has_hundreds || column->stored_numbers > 0);
}

static void decide_decimal(Evidence *column)
{
    const NumeralFacts *numerals = &column->survey->numerals;
    const Hint *hint = column->hint;
    bool point = exists(numerals->needs[DECIMAL_POINT]) || column->survey->has_stored_fraction;
    bool comma = exists(numerals->needs[DECIMAL_COMMA]);
    if (hint->given.has_decimal) {
        column->decimal = hint->given.format.number.decimal;
        column->decimal_in_doubt = exists(numerals->needs[other_mark(column->decimal)]);
    } else if (point || comma) {
        column->decimal = point ? DECIMAL_POINT : DECIMAL_COMMA;
        column->decimal_in_doubt = point && comma;
    } else if (hint->reference && hint->reference->decimal_chosen && holds_any_text(column)) {
        column->decimal = hint->reference->format.number.decimal;
    } else if (parts_thousands(column, DECIMAL_POINT)) {
        column->decimal = DECIMAL_COMMA;
    } else {
        column->decimal_in_doubt =
            exists(numerals->doubtful[DECIMAL_COMMA]) && !parts_thousands(column, DECIMAL_COMMA);
    }
}

/* A word that is no known unit counts as one if most values have it, and none has another. */
static bool word_is_unit(const Survey *survey)
{
    return !exists(survey->numerals.with_word[1]) &&
           survey->texts[SPELLS_NUMBER_AND_WORD] >
               survey->texts[SPELLS_NUMBER] + survey_stored_numbers(survey);
}

Evidence evidence_for(const Table *table, size_t column, const Hint *hint, const Survey *survey)
{
    const size_t *texts = survey->texts;
    Evidence evidence = {
        .table = table,
        .index = column,
        .declared = table->columns[column].declared,
        .hint = hint,
        .survey = survey,
        .values = survey_values(survey),
        .stored_numbers = survey_stored_numbers(survey),
        .word_is_unit = word_is_unit(survey),
        .time_spelling = texts[SPELLS_CLOCK] > texts[SPELLS_DATE] ? SPELLS_CLOCK : SPELLS_DATE,
    };
    evidence.times = texts[evidence.time_spelling];
    evidence.numbers = evidence.stored_numbers + texts[SPELLS_NUMBER] + texts[SPELLS_INFINITY] +
                       (evidence.word_is_unit ? texts[SPELLS_NUMBER_AND_WORD] : 0);
    decide_decimal(&evidence);
    evidence.facts = survey_number_facts(survey, evidence.decimal);
    return evidence;
}
