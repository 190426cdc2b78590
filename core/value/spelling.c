#include "value/spelling.h"

#include "support/text.h"
#include "value/iso_time.h"

enum {
    LONGEST_DRESSED_NUMBER = 40
};

static bool is_space(char character)
{
    return character == ' ' || (character >= '\t' && character <= '\r');
}

static bool is_no_break_space(const char *at)
{
    return memcmp(at, "\u00a0", 2) == 0;
}

SmoteValue trimmed(SmoteValue text)
{
    const char *start = text.bytes, *end = start + text.size;
    while (start < end && (is_space(end[-1]) || (end - start > 1 && is_no_break_space(end - 2))))
        end -= is_space(end[-1]) ? 1 : 2;
    while (start < end && (is_space(*start) || (end - start > 1 && is_no_break_space(start))))
        start += is_space(*start) ? 1 : 2;
    return smote_bytes(text.type, start, (size_t)(end - start));
}

static const char *skip_digits(const char *at, const char *end)
{
    while (at < end && is_digit(*at))
        at++;
    return at;
}

static const char *skip_sign(const char *at, const char *end)
{
    return at + (at < end && (*at == '-' || *at == '+'));
}

/* Skips the first of `words` that the text starts with. */
static const char *skip_any(const char *at, const char *end, const char *const *words)
{
    for (; at < end && *words; words++) {
        if (*at != **words)
            continue;
        size_t size = strlen(*words);
        if (size <= (size_t)(end - at) && memcmp(at, *words, size) == 0)
            return at + size;
    }
    return at;
}

static const char *skip_exponent(const char *at, const char *end)
{
    if (at == end || smote_lower(*at) != 'e')
        return at;
    const char *digits = skip_sign(at + 1, end), *after = skip_digits(digits, end);
    return after > digits ? after : at;
}

/* SPELLS_WORDS unless it is a decimal number as C and SQL write them. */
static Spelling plain_number(const char *start, const char *end)
{
    const char *digits = skip_sign(start, end), *at = skip_digits(digits, end);
    bool has_digits = at > digits;
    if (at == end && has_digits)
        return *start == '0' && end - start > 1 ? SPELLS_CODE : SPELLS_INTEGER;
    if (at < end && *at == '.') {
        const char *fraction = at + 1;
        at = skip_digits(fraction, end);
        has_digits |= at > fraction;
    }
    return has_digits && skip_exponent(at, end) == end ? SPELLS_REAL : SPELLS_WORDS;
}

static const char *skip_trimmings(const char *at, const char *end)
{
    static const char *const TRIMMINGS[] = {"$", "€", "£", "¥", "₹", "%",      "(",
                                            ")", "-", "+", "−", " ", "\u00a0", NULL};
    for (const char *before = NULL; at != before; at = skip_any(at, end, TRIMMINGS))
        before = at;
    return at;
}

/* Digits in threes, with either decimal mark, between signs of currency or per cent. */
static bool is_dressed_number(const char *at, const char *end)
{
    static const char *const GROUP_MARKS[] = {",", ".", " ", "'", "\u00a0", "\u202f", NULL};
    if (end - at > LONGEST_DRESSED_NUMBER)
        return false;
    const char *digits = skip_trimmings(at, end);
    at = skip_digits(digits, end);

    char group_mark = '\0';
    for (bool may_group = at > digits && at - digits <= 3 && *digits != '0'; may_group;) {
        const char *group = skip_any(at, end, GROUP_MARKS);
        may_group = group > at && skip_digits(group, end) == group + 3 &&
                    (!group_mark || *at == group_mark);
        if (may_group) {
            group_mark = *at;
            at = group + 3;
        }
    }
    if (end - at > 1 && (*at == ',' || *at == '.') && *at != group_mark && is_digit(at[1]))
        at = skip_digits(at + 1, end);
    return at > digits && skip_trimmings(skip_exponent(at, end), end) == end;
}

/* Three numbers that could be a day, a month and a year, with anything after a space. */
static bool is_local_date(const char *start, const char *end)
{
    const char *mark = skip_digits(start, end);
    if (mark == end || (*mark != '/' && *mark != '.' && *mark != '-'))
        return false;
    const char *second_mark = skip_digits(mark + 1, end);
    if (second_mark == end || *second_mark != *mark)
        return false;
    const char *at = skip_digits(second_mark + 1, end);
    ptrdiff_t first = mark - start, middle = second_mark - mark - 1, last = at - second_mark - 1;
    ptrdiff_t day = SMOTE_MIN(first, last), year = SMOTE_MAX(first, last);
    return day >= 1 && day <= 2 && middle >= 1 && middle <= 2 &&
           (year == 4 || (year == 2 && *mark == '/')) && (at == end || *at == ' ');
}

#define IS_WORD(at, end, word) \
    ((end) - (at) == sizeof(word) - 1 && smote_same_word(at, sizeof(word) - 1, word))

static Spelling special_word(const char *at, const char *end)
{
    if (IS_WORD(at, end, "na") || IS_WORD(at, end, "n/a") || IS_WORD(at, end, "null") ||
        IS_WORD(at, end, "nan") || IS_WORD(at, end, "?"))
        return SPELLS_MISSING;
    if (IS_WORD(at, end, "true") || IS_WORD(at, end, "false"))
        return SPELLS_BOOLEAN;
    at = skip_sign(at, end);
    return IS_WORD(at, end, "inf") || IS_WORD(at, end, "infinity") ? SPELLS_REAL : SPELLS_WORDS;
}

Spelling spelling_of(SmoteValue text)
{
    if (text.size == 0)
        return SPELLS_NOTHING;
    const char *start = text.bytes, *end = start + text.size;
    Spelling spelling = plain_number(start, end);
    if (spelling == SPELLS_WORDS)
        spelling = special_word(start, end);
    if (spelling != SPELLS_WORDS || (smote_lower(*start) >= 'a' && smote_lower(*start) <= 'z'))
        return spelling;

    IsoTime time;
    if (iso_time_parse(text, &time))
        return time.has_date ? SPELLS_DATE : SPELLS_CLOCK;
    if ((*start == '{' && end[-1] == '}') || (*start == '[' && end[-1] == ']'))
        return SPELLS_JSON;
    if (is_dressed_number(start, end))
        return SPELLS_DRESSED_NUMBER;
    return is_local_date(start, end) ? SPELLS_LOCAL_DATE : SPELLS_WORDS;
}
