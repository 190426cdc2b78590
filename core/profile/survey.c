#include "profile/survey.h"

#include "value/meaning.h"

enum {
    LONGEST_EXAMPLE = 200,
    LONGEST_PARSED = 64
};

size_t survey_texts(const Survey *survey)
{
    size_t count = 0;
    for (Spelling spelling = 0; spelling < SPELLING_COUNT; spelling++)
        count += survey->texts[spelling];
    return count;
}

size_t survey_stored_numbers(const Survey *survey)
{
    return survey->rows - survey->nulls - survey->blobs - survey_texts(survey);
}

size_t survey_values(const Survey *survey)
{
    return survey->rows - survey->nulls - survey->texts[SPELLS_NOTHING] -
           survey->texts[SPELLS_MISSING];
}

size_t survey_spelled_numbers(const Survey *survey)
{
    return survey->texts[SPELLS_INTEGER] + survey->texts[SPELLS_CODE] + survey->texts[SPELLS_REAL];
}

bool survey_has_many_levels(const Survey *survey)
{
    return survey->serial_count + survey->distinct.count > MAX_CATEGORY_LEVELS;
}

static bool still_counting(const Survey *survey)
{
    return !survey_has_many_levels(survey) || (survey->may_be_key && !survey->has_repeat);
}

static void count_distinct(SmoteJob *job, Survey *survey, SmoteValue value, size_t times)
{
    survey->has_repeat |= times > 1;
    if (value.type == SMOTE_INTEGER) {
        if (survey->serial_count == 0)
            survey->serial_first = value.integer;
        uint64_t place = (uint64_t)value.integer - (uint64_t)survey->serial_first;
        if (place < survey->serial_count) {
            survey->has_repeat = true;
            return;
        }
        if (place == survey->serial_count && survey->distinct.count == 0) {
            survey->serial_count++;
            return;
        }
    }
    size_t known = survey->distinct.count;
    survey->has_repeat |= hash_index_add(job, &survey->distinct, value_hash(value)) < known;
}

/* Missing and infinite values say nothing about the others. */
static void note_number(Survey *survey, SmoteValue number)
{
    if (!is_finite_number(number))
        return;
    double real = smote_as_real(number);
    survey->has_fraction |= rint(real) != real;
    survey->has_other_than_0_and_1 |= real != 0 && real != 1;
}

static void examine_number(SmoteJob *job, Survey *survey, SmoteValue number, size_t times)
{
    if (number.type == SMOTE_REAL && isnan(number.real)) {
        survey->nulls += times;
        return;
    }
    survey->has_stored_real |= number.type == SMOTE_REAL;
    note_number(survey, number);
    if (survey->counts_numbers && still_counting(survey))
        count_distinct(job, survey, canonical(number), times);
    else if (number.type == SMOTE_REAL ? survey->has_fraction : survey->has_other_than_0_and_1)
        survey->settled_types |= 1U << number.type;
    else if (number.type == SMOTE_REAL)
        survey->settled_whole_reals = survey->has_other_than_0_and_1;
}

static void note_stray(Survey *survey, SmoteValue text)
{
    uint64_t hash = value_hash(text);
    for (size_t i = 0; i < survey->stray_count; i++)
        if (survey->strays[i] == hash)
            return;
    survey->strays[survey->stray_count++] = hash;
}

static void examine_text(SmoteJob *job, Survey *survey, SmoteValue text, size_t times)
{
    text = trimmed(text);
    Spelling spelling = spelling_of(text);
    if (survey->texts[spelling] == 0) {
        SmoteValue start =
            smote_bytes(SMOTE_TEXT, text.bytes, SMOTE_MIN(text.size, LONGEST_EXAMPLE));
        survey->examples[spelling] = value_keep(job, &survey->arena, start);
    }
    survey->texts[spelling] += times;
    if (spelling <= SPELLS_MISSING)
        return;

    bool counting = still_counting(survey);
    bool settled = spelling == SPELLS_REAL ? survey->has_fraction : survey->has_other_than_0_and_1;
    if (!spells_number(spelling)) {
        if (spelling > SPELLS_CLOCK && survey->stray_count <= FEW_STRAYS)
            note_stray(survey, text);
    } else if (text.size > LONGEST_PARSED) {
        survey->has_fraction = survey->has_other_than_0_and_1 = true; /* it is no integer of ours */
    } else if (counting || !settled) {
        char digits[LONGEST_PARSED + 1] = ""; /* the host's text need not end in a zero */
        memcpy(digits, text.bytes, text.size);
        SmoteValue number = canonical(meaning_of_text(job, READ_AS_NUMBER, smote_string(digits)));
        note_number(survey, number);
        if (number.type == SMOTE_INTEGER && spelling != SPELLS_CODE)
            text = number;
    }
    if (counting)
        count_distinct(job, survey, text, times);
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
    const SmoteColumn *column = &survey->source->columns[survey->column];
    switch (value.type) {
    case SMOTE_NULL:
        survey->nulls += times;
        break;
    case SMOTE_INTEGER:
    case SMOTE_REAL:
        examine_number(job, survey, value, times);
        break;
    case SMOTE_TEXT:
        examine_text(job, survey, value, times);
        break;
    case SMOTE_BLOB:
        if (column->packed)
            examine_array(job, survey, value);
        else if (still_counting(survey))
            count_distinct(job, survey, value, times);
        survey->blobs += times;
        break;
    }
}
