#include "profile/survey.h"

#include "support/limits_of_use.h"

size_t survey_texts(const Survey *survey)
{
    size_t count = 0;
    for (Spelling spelling = 0; spelling < SPELLING_COUNT; spelling++)
        count += survey->texts[spelling];
    return count;
}

size_t survey_markers(const Survey *survey)
{
    return survey->texts[SPELLS_NULL] + survey->texts[SPELLS_PLACEHOLDER] +
           survey->texts[SPELLS_NONE];
}

size_t survey_words(const Survey *survey)
{
    return survey->texts[SPELLS_WORDS] + survey->texts[SPELLS_ID];
}

size_t survey_stored_numbers(const Survey *survey)
{
    return survey->rows - survey->nulls - survey->blobs - survey_texts(survey);
}

size_t survey_values(const Survey *survey)
{
    return survey->rows - survey->nulls - survey->texts[SPELLS_NOTHING] - survey_markers(survey);
}

/* Repeats */

void survey_find_repeat(SmoteJob *job, Survey *survey, SmoteValue value, size_t times)
{
    survey->has_repeat |= times > 1;
    if (survey->has_repeat)
        return;
    if (value.type == SMOTE_INTEGER) {
        if (survey->serial_count == 0)
            survey->serial_first = value.integer;
        uint64_t place = (uint64_t)value.integer - (uint64_t)survey->serial_first;
        survey->has_repeat = place < survey->serial_count;
        if (survey->has_repeat || (place == survey->serial_count && survey->seen.count == 0)) {
            survey->serial_count++;
            return;
        }
    }
    size_t known = survey->seen.count;
    survey->has_repeat = hash_index_add(job, &survey->seen, value_hash(value)) < known;
}

/* Most columns of integers soon show in this way that they are no row numbers. */
static void look_among_recent(Survey *survey, int64_t number)
{
    if (number < 0 || number > MAX_ROWS_READ)
        return;
    uint32_t *recent = &survey->recent[number % RECENT_NUMBERS];
    survey->has_repeat |= *recent == (uint32_t)number + 1;
    *recent = (uint32_t)number + 1;
}

static bool wants_more_distinct(const Survey *survey)
{
    return survey->distinct.zero_bits ? survey->distinct_wanted == SIZE_MAX
                                      : survey->distinct.sample.count < survey->distinct_wanted;
}

/* For a number or a blob. */
static void record_identity(SmoteJob *job, Survey *survey, SmoteValue value, size_t times)
{
    if (survey->may_be_key)
        survey_find_repeat(job, survey, value, times);
    if (wants_more_distinct(survey))
        distinct_add(job, &survey->distinct, value_hash(value));
}

/* Stored values */

NumberFacts survey_number_facts(const Survey *survey, DecimalMark mark)
{
    return numbers_merge(survey->numbers, &survey->numerals.doubtful_facts[mark]);
}

/* Whether one more whole number could change no role. */
static bool wholes_are_settled(const Survey *survey)
{
    const NumberFacts *facts = &survey->numbers;
    if (wants_more_distinct(survey) || (survey->may_be_key && !survey->has_repeat))
        return false;
    return facts->has_fraction ||
           (facts->has_other_than_dates && (facts->least < 0 || facts->most > 1) &&
            (survey->has_repeat || facts->least < 0 || facts->most > MAX_ROWS_READ));
}

static void examine_number(SmoteJob *job, Survey *survey, SmoteValue stored, size_t times)
{
    bool is_real = stored.type == SMOTE_REAL;
    if (is_real && !isfinite(stored.real)) {
        *(isnan(stored.real) ? &survey->nulls : &survey->infinities) += times;
        survey->has_stored_real |= !isnan(stored.real);
        return;
    }
    SmoteValue number = canonical(stored);
    survey->has_stored_real |= is_real;
    if (number.type == SMOTE_REAL && rint(number.real) != number.real)
        survey->numbers.has_fraction = survey->has_stored_fraction = true;
    else
        numbers_add_whole(&survey->numbers, number, times);
    if (survey->may_be_key || survey->distinct_wanted)
        record_identity(job, survey, number, times);
    else if (number.type == SMOTE_INTEGER)
        look_among_recent(survey, number.integer);

    if (!wholes_are_settled(survey) || survey->given->missing_count > 0)
        return;
    if (!is_real || (survey->has_stored_fraction && !survey->counts_missing))
        survey->settled_types |= 1U << stored.type;
    survey->settled_whole_reals |= is_real;
}

static void examine_array(SmoteJob *job, Survey *survey, SmoteValue array)
{
    size_t length;
    survey->source->arrays->unpack(survey->source, survey->column, array, &length);
    if (survey->blobs == 0) {
        survey->array_length = length;
    } else if (length != survey->array_length && survey->uneven_array.type == SMOTE_NULL) {
        survey->uneven_array = value_keep(job, &survey->arena, array);
        survey->uneven_length = length;
    }
}

void survey_examine(SmoteJob *job, Survey *survey, SmoteValue value, size_t times)
{
    if (survey->given->missing_count > 0 &&
        format_calls_missing(survey->given, marker_hash(job, value)))
        value = smote_null();
    switch (value.type) {
    case SMOTE_NULL:
        survey->nulls += times;
        break;
    case SMOTE_INTEGER:
    case SMOTE_REAL:
        examine_number(job, survey, value, times);
        break;
    case SMOTE_TEXT:
        survey_examine_text(job, survey, value, times);
        break;
    case SMOTE_BLOB:
        if (survey->source->columns[survey->column].packed)
            examine_array(job, survey, value);
        else
            record_identity(job, survey, value, times);
        survey->blobs += times;
        break;
    }
}

void survey_finish(SmoteJob *job, Survey *survey)
{
    hash_index_clear(job, &survey->seen);
    hash_index_clear(job, &survey->distinct.sample);
}
