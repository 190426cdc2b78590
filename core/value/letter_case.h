/* Telling text apart regardless of letter case, in the same way under every locale. */
#ifndef SMOTE_LETTER_CASE_H
#define SMOTE_LETTER_CASE_H

#include "value/value.h"

enum {
    /* Longer text is prose or a document, not a name that someone retyped. */
    LONGEST_FOLDED = 256
};

/*
 * The hash that value_hash() gives the text in lower case, with ordinary spaces for no-break ones.
 * It knows the Latin, Greek and Cyrillic letters, in UTF-8.
 */
uint64_t folded_hash(SmoteValue text);

#endif
