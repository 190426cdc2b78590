/*
 * Shortcuts for the spellings that most values have: decimals like -12.50, and the times 2024-02-29
 * and 2024-02-29 13:45:00. They give what numeral.h and time_text.h give, several times as fast.
 */
#ifndef SMOTE_COMMON_SPELLINGS_H
#define SMOTE_COMMON_SPELLINGS_H

#include "value/calendar.h"
#include "value/format.h"
#include "value/scanner.h"

enum {
    MOST_COMMON_DECIMALS = 15
};

/* The digits after the point of such a decimal; 0 for any other text. */
static inline size_t common_decimals(SmoteValue text)
{
    Scanner scanner = scanner_of(text);
    take(&scanner, '-');
    char first = peek(&scanner);
    size_t whole = take_digits(&scanner);
    if (whole == 0 || (whole > 1 && first == '0') || !take(&scanner, '.'))
        return 0;
    size_t decimals = take_digits(&scanner);
    return scanner.at == scanner.end && decimals <= MOST_COMMON_DECIMALS ? decimals : 0;
}

bool common_time_parse(SmoteValue text, int64_t *instant);

/* These take a value that its column can read. They return 0 to leave it to the ordinary way. */
size_t common_decimal_print(double number, SmoteValue like, const NumberFormat *format,
                            char text[SPELLING_CAPACITY]);
size_t common_time_print(int64_t instant, SmoteValue like, const TimeFormat *format,
                         char text[SPELLING_CAPACITY]);

#endif
