/* The part of a survey that looks at text: how it spells numbers and times, and what else it is. */
#include "profile/survey.h"
#include "support/random.h"
#include "value/common_spellings.h"
#include "value/letter_case.h"

enum {
    LONGEST_EXAMPLE = 200,
    LONGEST_TOTAL = 12,
    FIRST_INTEGER_LENGTH = MOST_COMMON_DIGITS + 1, /* in a shape, after those of decimals */
    LONGEST_KNOWN = 24, /* longer text is seldom one of a few categories */
    SAFE_INTEGER_DIGITS = 18
};

static void keep_example(SmoteJob *job, Survey *survey, SmoteValue *example, SmoteValue text)
{
    if (__builtin_expect(example->type == SMOTE_NULL, 0))
        *example =
            value_keep(job, &survey->arena,
                       smote_bytes(SMOTE_TEXT, text.bytes, SMOTE_MIN(text.size, LONGEST_EXAMPLE)));
}

/* Numerals */

static void record_value(const SmoteJob *job, NumberFacts *facts, const Numeral *numeral,
                         DecimalMark mark, size_t times)
{
    facts->has_fraction = facts->has_fraction || numeral_has_fraction(numeral, mark);
    if (!facts->has_fraction)
        numbers_add_whole(facts, canonical(numeral_value(job, numeral, mark)), times);
}

static void record_layout(NumeralFacts *facts, const Numeral *numeral, DecimalMark mark,
                          bool is_first)
{
    int decimals = numeral_decimals(numeral, mark);
    facts->least_decimals[mark] =
        is_first ? decimals : SMOTE_MIN(facts->least_decimals[mark], decimals);
    facts->has_non_integer[mark] |= !numeral_is_integer(numeral, mark);
    facts->groupings[mark] |= 1U << numeral->as[mark].grouping;
}

/* For digits with neither marks, an exponent nor a unit. */
static void record_bare_integer(const SmoteJob *job, NumeralFacts *facts, const Numeral *numeral)
{
    facts->has_leading_zero |= numeral_has_leading_zero(numeral) && numeral->sign < SIGN_MINUS;
    if (numeral->digits_end - numeral->digits > SAFE_INTEGER_DIGITS)
        facts->has_overlong_integer |=
            numeral_value(job, numeral, DECIMAL_POINT).type == SMOTE_REAL;
}

static void record_unit(SmoteJob *job, Survey *survey, const Numeral *numeral, SmoteValue text)
{
    NumeralFacts *facts = &survey->numerals;
    SmoteValue unit = numeral->unit;
    if (unit.size > 2 && smote_lower(unit.bytes[unit.size - 1]) == 's')
        unit = smote_bytes(SMOTE_TEXT, unit.bytes, unit.size - 1U); /* 1 day, 2 days */
    bool is_word = numeral->unit_kind == UNIT_WORD;
    SmoteValue *examples = is_word ? facts->with_word : facts->with_unit;
    uint64_t *first = is_word ? &facts->word_hash : &facts->unit_hash, hash = folded_hash(unit);
    if (examples[0].type == SMOTE_NULL) {
        *first = hash;
        facts->has_measure |= numeral->unit_kind == UNIT_MEASURE;
        facts->has_point_currency |= numeral->before.size && is_listed(unit, "$|£|¥|₹|us$|");
    }
    keep_example(job, survey, &examples[hash != *first], text);
    uint64_t rank = value_hash(text);
    if (facts->unit_pattern.type == SMOTE_NULL || rank < facts->unit_pattern_rank) {
        facts->unit_pattern = value_keep(job, &survey->arena, text);
        facts->unit_pattern_rank = rank;
    }
}

static bool is_zero(const Numeral *numeral)
{
    for (const char *at = numeral->digits; at < numeral->digits_end; at++)
        if (*at > '0' && *at <= '9')
            return false;
    return true;
}

static void examine_numeral(SmoteJob *job, Survey *survey, const Numeral *numeral, SmoteValue text,
                            size_t times)
{
    NumeralFacts *facts = &survey->numerals;
    /* Spreadsheets write zero so, whatever the decimals and unit of the other numbers. */
    if (is_bare_zero(text)) {
        record_value(job, &survey->numbers, numeral, DECIMAL_POINT, times);
        return;
    }
    bool is_first = facts->signs == 0;
    facts->signs |= 1U << numeral->sign;
    if (numeral->unit_kind != UNIT_NONE)
        record_unit(job, survey, numeral, text);
    else if (facts->without_unit.type == SMOTE_NULL && !is_zero(numeral))
        keep_example(job, survey, &facts->without_unit, text);

    const DigitLayout *point = &numeral->as[DECIMAL_POINT], *comma = &numeral->as[DECIMAL_COMMA];
    if (!point->whole_end || !comma->whole_end) {
        DecimalMark mark = point->whole_end ? DECIMAL_POINT : DECIMAL_COMMA;
        keep_example(job, survey, &facts->needs[mark], text);
        record_layout(facts, numeral, mark, is_first);
        record_value(job, &survey->numbers, numeral, mark, times);
        return;
    }
    record_layout(facts, numeral, DECIMAL_POINT, is_first);
    record_layout(facts, numeral, DECIMAL_COMMA, is_first);
    if (point->whole_end != comma->whole_end) {
        DecimalMark mark = point->whole_end < comma->whole_end ? DECIMAL_POINT : DECIMAL_COMMA;
        keep_example(job, survey, &facts->doubtful[mark], text);
        facts->doubtful_ends_in_zero[mark] |= numeral->digits_end[-1] == '0';
        for (DecimalMark each = 0; each < DECIMAL_MARK_COUNT; each++)
            record_value(job, &facts->doubtful_facts[each], numeral, each, times);
        return;
    }
    record_value(job, &survey->numbers, numeral, DECIMAL_POINT, times);
    if (point->grouping || numeral->exponent_letter)
        return;
    facts->has_hundreds |= numeral->digits_end - numeral->digits == 3;
    facts->has_ungrouped_thousands |= numeral->digits_end - numeral->digits > 3;
    if (numeral->unit_kind == UNIT_NONE)
        record_bare_integer(job, facts, numeral);
}

/* Other text */

static void examine_time(SmoteJob *job, Survey *survey, const TimeText *time)
{
    TimeFacts *facts = &survey->times;
    time_record_format(time, &facts->format);
    if (!time->needs_order)
        return;
    keep_example(job, survey, &facts->example, time->text);
    for (DateOrder order = 0; order < ORDER_COUNT; order++)
        if (!time_allows(time, order))
            keep_example(job, survey, &facts->rules_out[order], time->text);
    facts->has_other_than_dots |=
        time->text.bytes[time->fields[TIME_DATE_1].start + time->fields[TIME_DATE_1].size] != '.';
    facts->first_fields |= 1U << (time->fields[TIME_DATE_1].value & 31);
    facts->last_fields |= 1U << (time->fields[TIME_DATE_3].value & 31);
}

bool spells_total(SmoteValue text)
{
    char first =
        (char)(text.size > 0 && text.size <= LONGEST_TOTAL ? smote_lower(text.bytes[0]) : 0);
    return (first == 't' || first == 's' || first == 'g') &&
           is_listed(text,
                     "total|totals|total:|totals:|grand total|grand total:|sum|summe|gesamt|");
}

bool survey_ends_in_total(const Survey *survey)
{
    return survey->totals == 1 &&
           survey->texts_to_total == survey_texts(survey) - survey->texts[SPELLS_NOTHING];
}

static void record_stray(SmoteJob *job, Survey *survey, SmoteValue text, uint64_t hash)
{
    for (size_t i = 0; i < survey->stray_count; i++)
        if (survey->stray_hashes[i] == hash)
            return;
    keep_example(job, survey, &survey->strays[survey->stray_count], text);
    survey->stray_hashes[survey->stray_count++] = hash;
}

/* Whether it is worth knowing if this value of the column repeats. */
static bool may_identify(const Survey *survey, Spelling spelling, const Parsed *parsed)
{
    return survey->may_be_key || spelling == SPELLS_EMAIL || spelling == SPELLS_UUID ||
           spelling == SPELLS_PHONE ||
           (spelling == SPELLS_NUMBER && parsed->numeral.sign == SIGN_PLUS);
}

/* `text` is not missing. Returns whether seeing it again would teach nothing but its count. */
static bool examine_spelled(SmoteJob *job, Survey *survey, SmoteValue text, Spelling spelling,
                            const Parsed *parsed, uint64_t exact_hash, size_t times)
{
    bool is_bare_number = spelling == SPELLS_NUMBER && parsed->numeral.unit_kind == UNIT_NONE;
    bool is_id = is_bare_number && (survey->may_be_key || survey->distinct_wanted);
    SmoteValue identity = is_id ? meaning_as(job, READ_AS_ID, text) : text;
    /* Ids that differ only in letter case are still different ids. */
    bool awaits_repeat = !survey->has_repeat && may_identify(survey, spelling, parsed);
    if (awaits_repeat)
        survey_find_repeat(job, survey, identity, times);
    bool is_time = spelling == SPELLS_DATE || spelling == SPELLS_CLOCK;
    uint64_t hash = is_id                                       ? value_hash(identity)
                    : (is_bare_number || is_time) && exact_hash ? exact_hash
                                                                : folded_hash(text);
    distinct_add(job, &survey->distinct, hash);

    if ((spelling > SPELLS_CLOCK || spelling == SPELLS_NUMBER_AND_WORD) &&
        survey->stray_count <= FEW_STRAYS)
        record_stray(job, survey, text, hash);
    if (spelling == SPELLS_NUMBER || spelling == SPELLS_NUMBER_AND_WORD) {
        examine_numeral(job, survey, &parsed->numeral, text, times);
        return survey->numbers.has_fraction && !awaits_repeat;
    }
    if (is_time) {
        examine_time(job, survey, &parsed->time);
    } else if (spells_total(text)) {
        survey->totals += times;
        survey->texts_to_total = survey_texts(survey) - survey->texts[SPELLS_NOTHING];
        return false;
    }
    return !awaits_repeat;
}

/* A bit for each sign and count of decimals, or of an integer's digits; 0 for any other text. */
static uint64_t number_shape(SmoteValue text)
{
    CommonNumber number;
    if (!common_number_parse(text, &number))
        return 0;
    size_t length = number.decimals ? number.decimals : FIRST_INTEGER_LENGTH + number.whole_digits;
    return UINT64_C(1) << (2 * length + number.negative);
}

static bool is_integer_shape(uint64_t shape)
{
    return shape >> 2 * FIRST_INTEGER_LENGTH != 0;
}

/* After this number, others of its shape can teach nothing but an integer's value. */
static void remember_shape(Survey *survey, SmoteValue text)
{
    const NumeralFacts *numerals = &survey->numerals;
    if (survey->may_be_key || survey->distinct_wanted || is_bare_zero(text) ||
        numerals->without_unit.type == SMOTE_NULL)
        return;
    uint64_t shape = number_shape(text);
    if (is_integer_shape(shape) ||
        (survey->numbers.has_fraction && numerals->needs[DECIMAL_POINT].type != SMOTE_NULL))
        survey->known_shapes |= shape;
}

/* Most values are spelled as an earlier one was, and need only be counted. */
static bool count_if_familiar(SmoteJob *job, Survey *survey, SmoteValue text, uint64_t hash,
                              size_t times)
{
    size_t slot = hash % KNOWN_TEXTS;
    if (survey->known_hashes[slot] == hash) {
        survey->texts[survey->known_spellings[slot]] += times;
        return true;
    }
    int64_t instant;
    uint64_t shape = survey->known_shapes ? survey->known_shapes & number_shape(text) : 0;
    if (is_integer_shape(shape) && !survey->numbers.has_fraction)
        numbers_add_whole(&survey->numbers, smote_integer(common_integer(text)), times);
    if (shape)
        survey->texts[SPELLS_NUMBER] += times;
    else if (survey->texts[SPELLS_DATE] && !survey->may_be_key && common_time_parse(text, &instant))
        survey->texts[SPELLS_DATE] += times;
    else
        return false;
    distinct_add(job, &survey->distinct, hash);
    return true;
}

void survey_examine_text(SmoteJob *job, Survey *survey, SmoteValue text, size_t times)
{
    text = trimmed(text);
    uint64_t hash = text.size <= LONGEST_KNOWN ? hash_bytes(SMOTE_TEXT, text.bytes, text.size) : 0;
    if (hash && count_if_familiar(job, survey, text, hash, times))
        return;
    Parsed parsed;
    Spelling spelling = spelling_of(text, &parsed);
    keep_example(job, survey, &survey->examples[spelling], text);
    survey->texts[spelling] += times;
    if (spells_missing(spelling) ||
        examine_spelled(job, survey, text, spelling, &parsed, hash, times)) {
        survey->known_hashes[hash % KNOWN_TEXTS] = hash;
        survey->known_spellings[hash % KNOWN_TEXTS] = (uint8_t)spelling;
    }
    if (spelling == SPELLS_NUMBER)
        remember_shape(survey, text);
}
