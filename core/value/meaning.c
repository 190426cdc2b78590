#include "value/meaning.h"

#include <errno.h>
#include <stdlib.h>

#include "support/random.h"
#include "support/text.h"
#include "value/iso_time.h"
#include "value/spelling.h"

enum {
    FOLD_CHUNK = 64
};

/* White space or a zero follows trimmed text, and stops the conversion. */
static SmoteValue read_number(const SmoteJob *job, Spelling spelling, SmoteValue text)
{
    if (spelling != SPELLS_REAL) {
        errno = 0;
        int64_t integer = strtoll(text.bytes, NULL, 10);
        if (errno == 0)
            return smote_integer(integer);
    }
    return smote_real(smote_parse_real(job, text.bytes));
}

SmoteValue meaning_of_text(const SmoteJob *job, Reading reading, SmoteValue text)
{
    text = trimmed(text);
    if (text.size == 0)
        return smote_null();
    if (reading == READ_AS_TEXT)
        return text;
    IsoTime time;
    if (reading == READ_AS_TIME && iso_time_parse(text, &time))
        return smote_integer(iso_time_instant(&time));

    Spelling spelling = spelling_of(text);
    if (spelling == SPELLS_MISSING)
        return smote_null();
    if (reading != READ_AS_TIME && spells_number(spelling))
        return read_number(job, spelling, text);
    if (reading == READ_AS_BOOLEAN && spelling == SPELLS_BOOLEAN)
        return smote_integer(smote_lower(text.bytes[0]) == 't');
    return text;
}

uint64_t value_hash(SmoteValue value)
{
    value = canonical(value);
    if (smote_has_bytes(value))
        return hash_bytes(value.type, value.bytes, value.size);
    return random_draw(value.type, value.type == SMOTE_NULL ? 0 : (uint64_t)value.integer);
}

uint64_t meaning_hash(const SmoteJob *job, SmoteValue meaning)
{
    if (meaning.type == SMOTE_TEXT && is_digit(meaning.bytes[0]) &&
        spelling_of(meaning) == SPELLS_INTEGER) {
        SmoteValue number = read_number(job, SPELLS_INTEGER, meaning);
        if (number.type == SMOTE_INTEGER)
            meaning = number;
    }
    return value_hash(meaning);
}

uint64_t value_folded_hash(SmoteValue value)
{
    if (value.type != SMOTE_TEXT)
        return value_hash(value);
    uint64_t hash = SMOTE_TEXT;
    for (size_t start = 0; start < value.size; start += FOLD_CHUNK) {
        char folded[FOLD_CHUNK];
        size_t size = SMOTE_MIN(value.size - start, sizeof folded);
        for (size_t i = 0; i < size; i++)
            folded[i] = smote_lower(value.bytes[start + i]);
        hash = hash_bytes(hash, folded, size);
    }
    return hash;
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

int value_compare(SmoteValue a, SmoteValue b)
{
    a = canonical(a);
    b = canonical(b);
    if (a.type == SMOTE_INTEGER && b.type == SMOTE_INTEGER)
        return COMPARE(a.integer, b.integer);
    if (smote_is_number(a) && smote_is_number(b) && smote_as_real(a) != smote_as_real(b))
        return COMPARE(smote_as_real(a), smote_as_real(b));
    if (a.type != b.type || !smote_has_bytes(a))
        return COMPARE(a.type, b.type);
    int order = memcmp(a.bytes, b.bytes, SMOTE_MIN(a.size, b.size));
    return order ? order : COMPARE(a.size, b.size);
}

SmoteValue value_keep(SmoteJob *job, SmoteArena *arena, SmoteValue value)
{
    if (smote_has_bytes(value))
        value.bytes = smote_arena_copy(job, arena, value.bytes, smote_span(value));
    return value;
}

const char *number_text(SmoteJob *job, SmoteValue number)
{
    char *text = SMOTE_NEW(job, char, SMOTE_NUMBER_CAPACITY);
    if (number.type == SMOTE_INTEGER)
        smote_print_integer(number.integer, text);
    else
        smote_print_real(number.real, text);
    return text;
}
