#include "value/meaning.h"

#include "support/random.h"
#include "value/common_spellings.h"
#include "value/letter_case.h"
#include "value/spelling.h"

/* An id is a number only if nothing of it is lost by that. */
static SmoteValue read_id(const SmoteJob *job, const Numeral *numeral, SmoteValue text)
{
    if (!numeral_allows(numeral, DECIMAL_POINT) || numeral->unit_kind != UNIT_NONE ||
        numeral->exponent_letter || numeral_has_leading_zero(numeral) ||
        numeral->sign == SIGN_PLUS || numeral->sign > SIGN_MINUS ||
        numeral_has_fraction(numeral, DECIMAL_POINT))
        return text;
    Numeral whole = *numeral;
    whole.digits_end = whole.as[DECIMAL_POINT].whole_end;
    SmoteValue number = numeral_value(job, &whole, DECIMAL_POINT);
    return number.type == SMOTE_INTEGER ? number : text;
}

static SmoteValue read_numeral(const SmoteJob *job, const Format *format, const Numeral *numeral,
                               SmoteValue text)
{
    if (format->reading == READ_AS_ID)
        return read_id(job, numeral, text);
    bool fits =
        format->reading <= READ_AS_BOOLEAN
            ? numeral_is_plain(numeral)
            : format->reading != READ_AS_TIME && numeral_allows(numeral, format->number.decimal);
    return fits ? numeral_value(job, numeral, format->number.decimal) : text;
}

static SmoteValue read_text(const SmoteJob *job, const Format *format, SmoteValue text)
{
    text = trimmed(text);
    if (format->reading == READ_AS_TEXT)
        return text.size > 0 ? text : smote_null();
    int64_t instant;
    if (format->reading == READ_AS_TIME && common_time_parse(text, &instant))
        return smote_integer(instant);
    Parsed parsed;
    if (format->reading == READ_AS_TIME && time_parse(text, &parsed.time) &&
        time_allows(&parsed.time, format->time.order))
        return smote_integer(time_instant(&parsed.time, format->time.order));

    Spelling spelling = spelling_of(text, &parsed);
    if (spells_missing(spelling))
        return smote_null();
    if (spelling == SPELLS_NUMBER || spelling == SPELLS_NUMBER_AND_WORD)
        return read_numeral(job, format, &parsed.numeral, text);
    if (spelling == SPELLS_INFINITY && format->reading != READ_AS_ID)
        return smote_real(text.bytes[0] == '-' ? -INFINITY : INFINITY);
    if (spelling == SPELLS_BOOLEAN && format->reading == READ_AS_BOOLEAN)
        return smote_integer(smote_lower(text.bytes[0]) == 't');
    return text;
}

SmoteValue meaning_of_any(const SmoteJob *job, const Format *format, SmoteValue value)
{
    if ((value.type == SMOTE_REAL && isnan(value.real)) ||
        (format->missing_count > 0 && format_calls_missing(format, marker_hash(job, value))))
        return smote_null();
    if (value.type == SMOTE_TEXT)
        value = read_text(job, format, value);
    if (format->reading != READ_AS_DATE_NUMBER)
        return value;
    int64_t instant;
    bool is_date = is_whole(value) && instant_from_digits(canonical(value).integer, &instant);
    return is_date ? smote_integer(instant) : smote_null();
}

uint64_t marker_hash(const SmoteJob *job, SmoteValue value)
{
    if (value.type != SMOTE_TEXT)
        return value_hash(value);
    value = trimmed(value);
    Numeral numeral;
    if (!numeral_parse(value, &numeral) || numeral.unit_kind == UNIT_WORD)
        return folded_hash(value);
    DecimalMark mark = numeral_allows(&numeral, DECIMAL_POINT) ? DECIMAL_POINT : DECIMAL_COMMA;
    return value_hash(numeral_value(job, &numeral, mark));
}

bool format_calls_missing(const Format *format, uint64_t marker)
{
    for (size_t i = 0; i < format->missing_count; i++)
        if (format->missing[i] == marker)
            return true;
    return false;
}

uint64_t value_hash(SmoteValue value)
{
    value = canonical(value);
    if (smote_has_bytes(value))
        return hash_bytes(value.type, value.bytes, value.size);
    return random_draw(value.type, value.type == SMOTE_NULL ? 0 : (uint64_t)value.integer);
}

uint64_t meaning_hash(const SmoteJob *job, SmoteValue meaning)
{
    if (meaning.type != SMOTE_TEXT)
        return value_hash(meaning);
    uint8_t uuid[UUID_SIZE];
    if (uuid_parse(meaning, uuid))
        return value_hash(smote_bytes(SMOTE_BLOB, uuid, sizeof uuid));
    Scanner scanner = scanner_of(meaning);
    if (take_digits(&scanner) == meaning.size)
        meaning = meaning_as(job, READ_AS_ID, meaning);
    return value_folded_hash(meaning);
}

uint64_t value_folded_hash(SmoteValue value)
{
    return value.type == SMOTE_TEXT ? folded_hash(value) : value_hash(value);
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

int value_compare(SmoteValue a, SmoteValue b)
{
    a = canonical(a);
    b = canonical(b);
    if (a.type == SMOTE_INTEGER && b.type == SMOTE_INTEGER)
        return COMPARE(a.integer, b.integer);
    if (smote_is_number(a) && smote_is_number(b) && smote_as_real(a) != smote_as_real(b))
        return COMPARE(smote_as_real(a), smote_as_real(b));
    if (a.type != b.type || !smote_has_bytes(a))
        return COMPARE(a.type, b.type);
    int order = memcmp(a.bytes, b.bytes, SMOTE_MIN(a.size, b.size));
    return order ? order : COMPARE(a.size, b.size);
}

SmoteValue value_keep(SmoteJob *job, SmoteArena *arena, SmoteValue value)
{
    if (smote_has_bytes(value))
        value.bytes = smote_arena_copy(job, arena, value.bytes, smote_span(value));
    return value;
}

const char *number_text(SmoteJob *job, SmoteValue number)
{
    char *text = SMOTE_NEW(job, char, SMOTE_NUMBER_CAPACITY);
    if (number.type == SMOTE_INTEGER)
        smote_print_integer(number.integer, text);
    else
        smote_print_real(number.real, text);
    return text;
}
