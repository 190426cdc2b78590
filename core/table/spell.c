#include "table/spell.h"

#include <stdlib.h>

#include "value/common_spellings.h"
#include "value/spelling.h"

double round_to_scale(double real, int scale)
{
    if (abs(scale) > LARGEST_EXACT_POWER)
        return real;
    double power = POWERS_OF_TEN[abs(scale)];
    if (scale < 0)
        return rint(real / power) * power;
    return fabs(real * power) < EXACT_INTEGERS ? rint(real * power) / power : real;
}

/* Drops decimals that a varchar has no room for. */
static size_t print_to_fit(const Column *column, SmoteValue number, SmoteValue like, char *text)
{
    const NumberFormat *format = &column->format.number;
    size_t room = column->declared->max_length;
    size_t size = room ? 0 : common_decimal_print(smote_as_real(number), like, format, text);
    Numeral numeral;
    if (size > 0 || !numeral_parse(like, &numeral) || !numeral_allows(&numeral, format->decimal))
        return size;
    size = numeral_print(number, &numeral, format, text);
    for (int scale = (int)SMOTE_MIN(room, LARGEST_EXACT_POWER);
         number.type == SMOTE_REAL && room && size > room && scale >= 0; scale--)
        size =
            numeral_print(smote_real(round_to_scale(number.real, scale)), &numeral, format, text);
    return size;
}

static size_t print_time(const Column *column, SmoteValue instant, SmoteValue like, char *text)
{
    instant = canonical(instant);
    if (instant.type != SMOTE_INTEGER)
        return 0;
    const TimeFormat *format = &column->format.time;
    size_t size = common_time_print(instant.integer, like, format, text);
    TimeText time;
    return size || !time_parse(like, &time) ? size
                                            : time_print(instant.integer, &time, format, text);
}

/* Of a number like 20240229, stored or spelled. */
static int64_t whole_part(SmoteValue like, DecimalMark mark)
{
    Numeral numeral;
    if (like.type != SMOTE_TEXT)
        return canonical(like).integer;
    if (!numeral_parse(trimmed(like), &numeral) || !numeral_allows(&numeral, mark))
        return 0;
    uint64_t whole = 0;
    for (const char *at = numeral.digits; at < numeral.as[mark].whole_end; at++)
        whole = is_digit(*at) ? whole * 10 + (uint64_t)(*at - '0') : whole;
    return (int64_t)whole;
}

/* The nearest such number that is as long as `like`; or NULL if it would not be read back. */
static SmoteValue date_number(SmoteValue instant, int64_t like)
{
    if (!(fabs(smote_as_real(instant)) < 0x1p62))
        return smote_null();
    int64_t ticks = instant.type == SMOTE_INTEGER ? instant.integer : (int64_t)instant.real;
    int64_t digits = instant_as_digits(ticks, like);
    return instant_from_digits(digits, &ticks) ? smote_integer(digits) : smote_null();
}

SmoteValue spell_number(const Column *column, SmoteValue number, SmoteValue like,
                        char text[SPELLING_CAPACITY])
{
    const Format *format = &column->format;
    if (format->reading == READ_AS_DATE_NUMBER)
        number = date_number(number, whole_part(like, format->number.decimal));
    if (!is_finite_number(number) ||
        (format->missing_count > 0 && format_calls_missing(format, value_hash(number))))
        return like;
    if (like.type != SMOTE_TEXT)
        return like.type == SMOTE_REAL ? smote_real(smote_as_real(number)) : number;
    SmoteValue bare = trimmed(like);
    /* A file with a space after each comma has one before each value. */
    size_t indent = (size_t)(bare.bytes - like.bytes);
    if (is_bare_zero(bare)) {
        if (smote_as_real(number) == 0)
            return like;
        if (column->unit_pattern.type == SMOTE_TEXT)
            bare = column->unit_pattern;
    }
    size_t size = format->reading == READ_AS_TIME ? print_time(column, number, bare, text)
                                                  : print_to_fit(column, number, bare, text);
    size_t room = column->declared->max_length ? column->declared->max_length : SPELLING_CAPACITY;
    if (size == 0 || size > room)
        return like;
    if (indent > 0 && size + indent <= SMOTE_MIN(room, SPELLING_CAPACITY - 1)) {
        memmove(text + indent, text, size + 1);
        memcpy(text, like.bytes, indent);
        size += indent;
    }
    return smote_bytes(SMOTE_TEXT, text, size);
}
