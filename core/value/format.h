/* How a column spells its values. Reading and writing both go by it. */
#ifndef SMOTE_FORMAT_H
#define SMOTE_FORMAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    SPELLING_CAPACITY = 64 /* the longest number or time that is written, with its final zero */
};

typedef enum DecimalMark {
    DECIMAL_POINT,
    DECIMAL_COMMA,
    DECIMAL_MARK_COUNT
} DecimalMark;

static inline DecimalMark other_mark(DecimalMark mark)
{
    return mark == DECIMAL_POINT ? DECIMAL_COMMA : DECIMAL_POINT;
}

/* What stands between the thousands. */
typedef enum DigitGrouping {
    GROUPING_NONE,
    GROUPING_INDIAN, /* 12,34,567 */
    GROUPING_COMMA,
    GROUPING_POINT,
    GROUPING_SPACE,
    GROUPING_NO_BREAK_SPACE,
    GROUPING_NARROW_SPACE,
    GROUPING_APOSTROPHE,
    GROUPING_QUOTE,
    GROUPING_COUNT
} DigitGrouping;

typedef enum Sign {
    SIGN_NONE,
    SIGN_PLUS,
    SIGN_MINUS,          /* -$5; this and the rest are negative */
    SIGN_INNER_MINUS,    /* $-5 */
    SIGN_TRAILING_MINUS, /* 5- */
    SIGN_BRACKETS,       /* ($5) */
} Sign;

/* How a column writes its numbers. Zeroed, it is as C and SQL do. */
typedef struct NumberFormat {
    DecimalMark decimal;
    DigitGrouping grouping;
    Sign negative;
    int least_decimals;
} NumberFormat;

typedef enum DateOrder {
    ORDER_YMD,
    ORDER_DMY,
    ORDER_MDY,
    ORDER_COUNT
} DateOrder;

/* What a column says of its times, where one of them may not. Zeroed, it suits ISO 8601. */
typedef struct TimeFormat {
    DateOrder order;
    unsigned unpadded; /* a bit for each TimeField that is written 5 rather than 05 */
    bool full_months;  /* so that May is followed by June, not Jun */
} TimeFormat;

typedef enum Reading {
    READ_AS_TEXT,
    READ_AS_ID,       /* as text, but 7.0 is 7 and NA is missing, whatever the other values are */
    READ_AS_NUMBER,   /* a plain one, as in an option */
    READ_AS_BOOLEAN,  /* true is 1, and a plain number is itself */
    READ_AS_QUANTITY, /* any numeral, without its unit */
    READ_AS_TIME,     /* in microseconds */
    READ_AS_DATE_NUMBER, /* 20240229 and the like, as text or not, in microseconds */
} Reading;

/* How a column's values are read and written. */
typedef struct Format {
    Reading reading;
    NumberFormat number;
    TimeFormat time;
    const uint64_t *missing; /* the marker_hash() of each value that the user says is missing */
    size_t missing_count;
} Format;

/* Whether even a number that is stored as one may mean something else. */
static inline bool format_changes_numbers(const Format *format)
{
    return format->missing_count > 0 || format->reading == READ_AS_DATE_NUMBER;
}

#endif
