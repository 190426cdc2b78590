/* What a piece of text looks like. */
#ifndef SMOTE_SPELLING_H
#define SMOTE_SPELLING_H

#include "value/value.h"

typedef enum Spelling {
    SPELLS_NOTHING,
    SPELLS_MISSING, /* NA, N/A, NULL, NaN, ? */
    SPELLS_INTEGER,
    SPELLS_CODE, /* digits with a leading zero */
    SPELLS_REAL,
    SPELLS_DRESSED_NUMBER, /* 7,25  1,234.50  $12  15% */
    SPELLS_DATE,           /* with or without a time of day */
    SPELLS_CLOCK,
    SPELLS_LOCAL_DATE, /* 01/02/2024  1.2.2024  2024/02/01 */
    SPELLS_BOOLEAN,
    SPELLS_JSON,
    SPELLS_WORDS,
    SPELLING_COUNT
} Spelling;

/* Without the white space, no-break spaces included, at either end. */
SmoteValue trimmed(SmoteValue text);

/* `text` is trimmed. */
Spelling spelling_of(SmoteValue text);

static inline bool spells_number(Spelling spelling)
{
    return spelling >= SPELLS_INTEGER && spelling <= SPELLS_REAL;
}

static inline bool is_digit(char character)
{
    return (unsigned char)(character - '0') < 10;
}

#endif
