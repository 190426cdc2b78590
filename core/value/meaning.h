/* What a stored value stands for: the text ' 7.0' of an import means what the integer 7 does. */
#ifndef SMOTE_MEANING_H
#define SMOTE_MEANING_H

#include <math.h>

#include "support/memory.h"
#include "value/format.h"
#include "value/value.h"

/* Doubles hold every integer up to this. */
#define EXACT_INTEGERS (INT64_C(1) << 53)

SmoteValue meaning_of_any(const SmoteJob *job, const Format *format, SmoteValue value);

/* NULL if missing. Text that does not fit the format stays text, trimmed. Workers may call this. */
static inline SmoteValue meaning_in(const SmoteJob *job, const Format *format, SmoteValue value)
{
    if (value.type == SMOTE_TEXT || format_changes_numbers(format))
        return meaning_of_any(job, format, value);
    return value.type == SMOTE_REAL && isnan(value.real) ? smote_null() : value;
}

static inline SmoteValue meaning_as(const SmoteJob *job, Reading reading, SmoteValue value)
{
    return meaning_in(job, &(Format){.reading = reading}, value);
}

/* Equal for -9, '-9' and '-9,0', and for 'Unknown' and 'unknown '. */
uint64_t marker_hash(const SmoteJob *job, SmoteValue value);
bool format_calls_missing(const Format *format, uint64_t marker);

/* A whole double becomes an integer, so that equal numbers have equal bits. */
static inline SmoteValue canonical(SmoteValue meaning)
{
    if (meaning.type == SMOTE_REAL && fabs(meaning.real) < 0x1p63 &&
        (double)(int64_t)meaning.real == meaning.real)
        return smote_integer((int64_t)meaning.real);
    return meaning;
}

/* Within the range of an integer. */
static inline bool is_whole(SmoteValue meaning)
{
    return canonical(meaning).type == SMOTE_INTEGER;
}

static inline bool is_finite_number(SmoteValue meaning)
{
    return meaning.type == SMOTE_INTEGER || (meaning.type == SMOTE_REAL && isfinite(meaning.real));
}

/* Equal for equal numbers, whatever their type. */
uint64_t value_hash(SmoteValue value);
/* Also equal whatever the letter case, and for 7 and '7', or a uuid and its text: two tables may
 * hold one category in these ways. */
uint64_t meaning_hash(const SmoteJob *job, SmoteValue meaning);
/* As value_hash(), but ignores letter case. */
uint64_t value_folded_hash(SmoteValue value);
/* NULL, then numbers, text and blobs, each in rising order. */
int value_compare(SmoteValue a, SmoteValue b);
/* A copy that owns its bytes. */
SmoteValue value_keep(SmoteJob *job, SmoteArena *arena, SmoteValue value);

const char *number_text(SmoteJob *job, SmoteValue number);

#endif
