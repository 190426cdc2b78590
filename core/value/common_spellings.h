/*
 * Shortcuts for the spellings that most values have: numbers like 7 or -12.50, and the times
 * 2024-02-29 and 2024-02-29 13:45:00. They give what numeral.h and time_text.h give, several times
 * as fast.
 */
#ifndef SMOTE_COMMON_SPELLINGS_H
#define SMOTE_COMMON_SPELLINGS_H

#include "value/calendar.h"
#include "value/format.h"
#include "value/scanner.h"

enum {
    MOST_COMMON_DIGITS = 15 /* on each side of the point */
};

typedef struct CommonNumber {
    bool negative;
    size_t whole_digits, decimals;
} CommonNumber;

static inline bool common_number_parse(SmoteValue text, CommonNumber *number)
{
    Scanner scanner = scanner_of(text);
    number->negative = take(&scanner, '-');
    char first = peek(&scanner);
    size_t whole = number->whole_digits = take_digits(&scanner);
    bool has_point = take(&scanner, '.');
    number->decimals = take_digits(&scanner);
    return scanner.at == scanner.end && whole > 0 && (whole == 1 || first != '0') &&
           has_point == (number->decimals > 0) && whole <= MOST_COMMON_DIGITS &&
           number->decimals <= MOST_COMMON_DIGITS;
}

/* Of text that is such a number, without decimals. */
static inline int64_t common_integer(SmoteValue text)
{
    bool negative = text.bytes[0] == '-';
    int64_t magnitude = 0;
    for (size_t i = negative; i < text.size; i++)
        magnitude = magnitude * 10 + (text.bytes[i] - '0');
    return negative ? -magnitude : magnitude;
}

bool common_time_parse(SmoteValue text, int64_t *instant);

/* These take a value that its column can read. They return 0 to leave it to the ordinary way. */
size_t common_decimal_print(double number, SmoteValue like, const NumberFormat *format,
                            char text[SPELLING_CAPACITY]);
size_t common_time_print(int64_t instant, SmoteValue like, const TimeFormat *format,
                         char text[SPELLING_CAPACITY]);

#endif
