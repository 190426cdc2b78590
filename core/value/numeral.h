/* Numbers as people write them: -12.5, 1.113,02, ($1,200), 83.7%, 39.7 kg. */
#ifndef SMOTE_NUMERAL_H
#define SMOTE_NUMERAL_H

#include <math.h>

#include "value/format.h"
#include "value/scanner.h"

enum {
    INTEGER_DIGITS = 19, /* any so many fit in 64 bits without a sign */
    LARGEST_EXACT_POWER = 22,
    /* Outside these places of its first digit, a number is written with an exponent. */
    LOWEST_PLAIN_PLACE = -9,
    HIGHEST_PLAIN_PLACE = 21,
};

extern const double POWERS_OF_TEN[LARGEST_EXACT_POWER + 1];

/* Both parsing and printing go by these tables. */
extern const char DECIMAL_MARKS[DECIMAL_MARK_COUNT];
extern const char *const GROUP_MARKS[GROUPING_COUNT];

/* Whether up to 15 digits, with so many of them decimals, spell the number's magnitude exactly. */
static inline bool has_exact_decimals(double number, int decimals, uint64_t *digits)
{
    double scaled = fabs(number) * POWERS_OF_TEN[decimals];
    *digits = scaled < 1e15 ? (uint64_t)(int64_t)(scaled + 0.5) : 0;
    return (double)(int64_t)*digits / POWERS_OF_TEN[decimals] == fabs(number);
}

typedef enum UnitKind {
    UNIT_NONE,
    UNIT_CURRENCY,
    UNIT_MEASURE, /* a known one, such as kg or % */
    UNIT_WORD,    /* any other word, which may be no unit at all: 12 High */
} UnitKind;

/* The digits of a numeral, if its decimal mark is a given one. */
typedef struct DigitLayout {
    const char *whole_end; /* NULL if they cannot be read so */
    DigitGrouping grouping;
} DigitLayout;

/* It points into the text. 1,914 can be read with either decimal mark; the column must decide. */
typedef struct Numeral {
    const char *digits, *digits_end; /* with their marks, but no exponent */
    DigitLayout as[DECIMAL_MARK_COUNT];
    Sign sign;
    char exponent_letter; /* or 0 */
    int exponent;
    UnitKind unit_kind;
    SmoteValue unit;
    SmoteValue before, after; /* the unit, with any space that parts it from the digits */
} Numeral;

/* `text` is trimmed. */
bool numeral_parse(SmoteValue text, Numeral *numeral);

static inline bool is_bare_zero(SmoteValue text)
{
    return text.size == 1 && text.bytes[0] == '0';
}

static inline bool numeral_allows(const Numeral *numeral, DecimalMark mark)
{
    return numeral->as[mark].whole_end != NULL;
}

/* Whether it is as C and SQL write numbers. */
static inline bool numeral_is_plain(const Numeral *numeral)
{
    return numeral_allows(numeral, DECIMAL_POINT) && !numeral->as[DECIMAL_POINT].grouping &&
           numeral->unit_kind == UNIT_NONE && numeral->sign <= SIGN_MINUS;
}

static inline bool numeral_has_leading_zero(const Numeral *numeral)
{
    return numeral->digits_end - numeral->digits > 1 && numeral->digits[0] == '0' &&
           is_digit(numeral->digits[1]);
}

/* The rest take a mark that the numeral allows. */

/* How many digits follow the mark. */
static inline int numeral_decimals(const Numeral *numeral, DecimalMark mark)
{
    return (int)SMOTE_MAX(numeral->digits_end - numeral->as[mark].whole_end - 1, 0);
}

/* Whether it is written with neither a decimal mark nor an exponent. */
static inline bool numeral_is_integer(const Numeral *numeral, DecimalMark mark)
{
    return numeral->as[mark].whole_end == numeral->digits_end && !numeral->exponent_letter;
}

/* Judged by the digits, so it sees a fraction that a double would lose. */
bool numeral_has_fraction(const Numeral *numeral, DecimalMark mark);

/* An integer if it is written as one and fits; otherwise the nearest double. */
SmoteValue numeral_value(const SmoteJob *job, const Numeral *numeral, DecimalMark mark);

/* Writes a finite number with the unit of `like`. Returns the length, or 0 if it is too long. */
size_t numeral_print(SmoteValue number, const Numeral *like, const NumberFormat *format,
                     char text[SPELLING_CAPACITY]);

#endif
