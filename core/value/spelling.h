/* What a piece of text looks like. */
#ifndef SMOTE_SPELLING_H
#define SMOTE_SPELLING_H

#include "value/numeral.h"
#include "value/time_text.h"

typedef enum Spelling {
    SPELLS_NOTHING,
    /* Among numbers and dates these three are missing values. They differ as labels. */
    SPELLS_NULL,        /* NA, NULL, NaN, \N, #N/A, #DIV/0!: what programs write */
    SPELLS_PLACEHOLDER, /* -, ?, missing: what people write */
    SPELLS_NONE,
    SPELLS_NUMBER,
    SPELLS_NUMBER_AND_WORD, /* 12 boxes, but also 12 Broadway */
    SPELLS_INFINITY,
    SPELLS_DATE, /* with or without a time of day */
    SPELLS_CLOCK,
    SPELLS_BOOLEAN,
    SPELLS_EMAIL,
    SPELLS_PHONE, /* with spaces, dashes or brackets; +12025550100 is a number */
    SPELLS_UUID,
    SPELLS_ID, /* H114874, or a hash in hexadecimal */
    SPELLS_JSON,
    SPELLS_WORDS,
    SPELLING_COUNT
} Spelling;

/* The parts of a number, or of a date or clock. */
typedef union Parsed {
    Numeral numeral;
    TimeText time;
} Parsed;

/* `text` is trimmed. */
Spelling spelling_of(SmoteValue text, Parsed *parsed);

static inline bool spells_missing(Spelling spelling)
{
    return spelling <= SPELLS_NONE;
}

enum {
    UUID_SIZE = 16
};

bool uuid_parse(SmoteValue text, uint8_t bytes[UUID_SIZE]);

SmoteValue trim_padding(SmoteValue text);

/* Without the white space, no-break spaces and zero bytes at either end. */
static inline SmoteValue trimmed(SmoteValue text)
{
    bool bare = text.size > 0 && (signed char)text.bytes[0] > ' ' &&
                (signed char)text.bytes[text.size - 1] > ' ';
    return bare ? smote_bytes(text.type, text.bytes, text.size) : trim_padding(text);
}

#endif
