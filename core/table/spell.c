#include "table/spell.h"

#include <stdlib.h>

#include "value/iso_time.h"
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
static size_t print_to_fit(double real, size_t room, char *text)
{
    size_t size = smote_print_real(real, text);
    for (int scale = (int)SMOTE_MIN(room, LARGEST_EXACT_SCALE); room && size > room && scale >= 0;
         scale--)
        size = smote_print_real(round_to_scale(real, scale), text);
    return size;
}

SmoteValue spell_number(const Column *column, SmoteValue number, SmoteValue like,
                        char text[SPELLING_CAPACITY])
{
    if (like.type != SMOTE_TEXT)
        return like.type == SMOTE_REAL ? smote_real(smote_as_real(number)) : number;
    size_t size;
    IsoTime time;
    if (column->reading == READ_AS_TIME) {
        iso_time_parse(trimmed(like), &time);
        size = number.type == SMOTE_INTEGER ? iso_time_print(number.integer, &time, text) : 0;
    } else if (number.type == SMOTE_REAL) {
        size = print_to_fit(number.real, column->declared->max_length, text);
    } else {
        size = smote_print_integer(number.integer, text);
    }
    size_t room = column->declared->max_length;
    return size && (size <= room || !room) ? smote_bytes(SMOTE_TEXT, text, size) : like;
}
