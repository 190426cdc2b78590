#include "table/spell.h"

#include <stdlib.h>

#include "value/spelling.h"

enum {
    LARGEST_EXACT_SCALE = 22
};

double round_to_scale(double real, int scale)
{
    if (abs(scale) > LARGEST_EXACT_SCALE)
        return real;
    double power = 1;
    for (int i = 0; i < abs(scale); i++)
        power *= 10;
    if (scale < 0)
        return rint(real / power) * power;
    return fabs(real * power) < EXACT_INTEGERS ? rint(real * power) / power : real;
}

/* Drops decimals that a varchar has no room for. */
static size_t print_to_fit(const Column *column, SmoteValue number, SmoteValue like, char *text)
{
    Numeral numeral;
    const NumberFormat *format = &column->format.number;
    if (!numeral_parse(trimmed(like), &numeral) || !numeral_allows(&numeral, format->decimal))
        return 0;
    size_t size = numeral_print(number, &numeral, format, text),
           room = column->declared->max_length;
    for (int scale = (int)SMOTE_MIN(room, LARGEST_EXACT_SCALE);
         number.type == SMOTE_REAL && room && size > room && scale >= 0; scale--)
        size =
            numeral_print(smote_real(round_to_scale(number.real, scale)), &numeral, format, text);
    return size;
}

static size_t print_time(const Column *column, SmoteValue instant, SmoteValue like, char *text)
{
    TimeText time;
    bool fits = is_whole(instant) && time_parse(trimmed(like), &time);
    return fits ? time_print(canonical(instant).integer, &time, &column->format.time, text) : 0;
}

/* The nearest day, as a number like 20240229; or NULL if it would not be read back as one. */
static SmoteValue date_number(SmoteValue instant)
{
    if (!(fabs(smote_as_real(instant)) < 0x1p62))
        return smote_null();
    int64_t ticks = instant.type == SMOTE_INTEGER ? instant.integer : (int64_t)instant.real;
    Date date = date_at(ticks + DAY_TICKS / 2);
    return date_from_number(date_as_number(date), &date) ? smote_integer(date_as_number(date))
                                                         : smote_null();
}

SmoteValue spell_number(const Column *column, SmoteValue number, SmoteValue like,
                        char text[SPELLING_CAPACITY])
{
    const Format *format = &column->format;
    if (format->reading == READ_AS_DATE_NUMBER)
        number = date_number(number);
    if (!is_finite_number(number) ||
        (format->missing_count > 0 && format_calls_missing(format, value_hash(number))))
        return like;
    if (like.type != SMOTE_TEXT)
        return like.type == SMOTE_REAL ? smote_real(smote_as_real(number)) : number;
    size_t size = format->reading == READ_AS_TIME ? print_time(column, number, like, text)
                                                  : print_to_fit(column, number, like, text);
    size_t room = column->declared->max_length;
    return size && (size <= room || !room) ? smote_bytes(SMOTE_TEXT, text, size) : like;
}
