#include "value/spelling.h"

#include "support/vector.h"

enum {
    LONGEST_MARKER = 19,
    LONGEST_EMAIL = 254,
    UUID_LENGTH = 36,
    FEWEST_PHONE_DIGITS = 7,
    MOST_PHONE_DIGITS = 15,
    LONGEST_ID_PREFIX = 5,
    FEWEST_ID_DIGITS = 5, /* with fewer, as in P0042, it is as likely a category */
    SHORTEST_HASH = 16,
    LONGEST_HASH = 128,
};

static bool is_padding(char byte)
{
    return byte == ' ' || byte == '\0' || (byte >= '\t' && byte <= '\r');
}

static bool is_no_break_space(const char *at)
{
    return memcmp(at, "\u00a0", 2) == 0;
}

SmoteValue trim_padding(SmoteValue text)
{
    const char *start = text.bytes, *end = start + text.size;
    while (start < end && (is_padding(end[-1]) || (end - start > 1 && is_no_break_space(end - 2))))
        end -= is_padding(end[-1]) ? 1 : 2;
    while (start < end && (is_padding(*start) || (end - start > 1 && is_no_break_space(start))))
        start += is_padding(*start) ? 1 : 2;
    return smote_bytes(text.type, start, (size_t)(end - start));
}

/* Excel translates these. */
static bool is_spreadsheet_error(SmoteValue text)
{
    return is_listed(text, "#n/a|#na|#nv|#n/d|#n/b|#null!|#div/0!|#value!|#ref!|#num!|#name?|"
                           "#wert!|#bezug!|#zahl!|#valeur!|#nombre!|#valor!|#¡valor!|#¡div/0!|");
}

/* The words that have a meaning of their own. They are found by their first byte, since every value
 * of a text column comes this way. */
static Spelling special_word(SmoteValue text)
{
    switch (smote_lower(text.bytes[0])) {
    case 'n':
        if (is_listed(text, "na|n/a|null|nan|nat|"))
            return SPELLS_NULL;
        if (is_listed(text, "none|nil|"))
            return SPELLS_NONE;
        return is_listed(text, "n.a.|n.d.|n/d|") ? SPELLS_PLACEHOLDER : SPELLS_WORDS;
    case '#':
        return is_spreadsheet_error(text) ? SPELLS_NULL : SPELLS_WORDS;
    case '<':
    case '(':
    case '\\':
        return is_listed(text, "<na>|<null>|(null)|(blank)|\\n|") ? SPELLS_NULL : SPELLS_WORDS;
    case 't':
    case 'f':
        return is_listed(text, "true|false|") ? SPELLS_BOOLEAN : SPELLS_WORDS;
    case 'i':
    case '+':
    case '-':
        if (is_listed(text, "inf|infinity|+inf|+infinity|-inf|-infinity|"))
            return SPELLS_INFINITY;
        return is_listed(text, "-|--|---|-nan|") ? SPELLS_PLACEHOLDER : SPELLS_WORDS;
    case 'k':
    case 'm':
    case '?':
    case '.':
    case '0':
    case '\xe2':
        return is_listed(text, "k.a.|missing|?|.|..|–|—|0000-00-00|0000-00-00 00:00:00|")
                   ? SPELLS_PLACEHOLDER
                   : SPELLS_WORDS;
    default:
        return SPELLS_WORDS;
    }
}

static bool is_email(SmoteValue text)
{
    const char *end = text.bytes + text.size;
    const char *sign = text.size <= LONGEST_EMAIL ? memchr(text.bytes, '@', text.size) : NULL;
    if (!sign || sign == text.bytes || memchr(text.bytes, ' ', text.size) ||
        memchr(sign + 1, '@', (size_t)(end - sign - 1)))
        return false;
    const char *dot = memchr(sign, '.', (size_t)(end - sign));
    return dot && dot > sign + 1 && is_letter(end[-1]);
}

/* +44 20 7946 0958, (202) 555-0100, 020 7946 0958 or 202-555-0100. */
static bool is_phone(SmoteValue text)
{
    size_t digits = 0;
    for (size_t i = text.bytes[0] == '+'; i < text.size; i++) {
        char byte = text.bytes[i];
        digits += is_digit(byte);
        if (digits > MOST_PHONE_DIGITS || (!is_digit(byte) && !(byte && strchr(" -.()", byte))))
            return false;
    }
    if (text.bytes[0] == '+' || text.bytes[0] == '(')
        return digits >= FEWEST_PHONE_DIGITS;
    if (text.bytes[0] == '0' && digits >= 10)
        return memchr(text.bytes, ' ', text.size) != NULL;
    return digits == 10 && text.size == 12 && !is_digit(text.bytes[3]) && !is_digit(text.bytes[7]);
}

static int hex_value(char digit)
{
    unsigned letter = (unsigned char)((digit | 0x20) - 'a');
    return is_digit(digit) ? digit - '0' : letter < 6 ? (int)letter + 10 : -1;
}

bool uuid_parse(SmoteValue text, uint8_t bytes[UUID_SIZE])
{
    if (text.size != UUID_LENGTH)
        return false;
    const char *at = text.bytes;
    for (int i = 0; i < UUID_SIZE; i++, at += 2) {
        if ((i == 4 || i == 6 || i == 8 || i == 10) && *at++ != '-')
            return false;
        int high = hex_value(at[0]), low = hex_value(at[1]);
        if (high < 0 || low < 0)
            return false;
        bytes[i] = (uint8_t)(high << 4 | low);
    }
    return true;
}

/* A letter other than e tells it from a number. */
static bool is_hash(SmoteValue text)
{
    if (text.size < SHORTEST_HASH || text.size > LONGEST_HASH)
        return false;
    Byte16 letters = {0};
    for (size_t done = 0; done < text.size; done += sizeof(Byte16)) {
        Byte16 bytes = *(const Byte16 *)(text.bytes + SMOTE_MIN(done, text.size - sizeof(Byte16)));
        Byte16 lower = bytes | 0x20, is_hex_letter = (Byte16)((Byte16)(lower - 'a') < 6);
        Long2 others = (Long2) ~(is_hex_letter | (Byte16)((Byte16)(bytes - '0') < 10));
        if (others[0] | others[1])
            return false;
        letters |= is_hex_letter & (Byte16)(lower != 'e');
    }
    return ((Long2)letters)[0] | ((Long2)letters)[1];
}

/* H114874 or CUST-00042. */
static bool is_prefixed_id(SmoteValue text)
{
    Scanner scanner = scanner_of(text);
    size_t prefix = take_letters(&scanner).size;
    if (!take(&scanner, '-'))
        take(&scanner, '_');
    return prefix <= LONGEST_ID_PREFIX && take_digits(&scanner) >= FEWEST_ID_DIGITS &&
           scanner.at == scanner.end;
}

/* SPELLS_WORDS if the text identifies nothing. */
static Spelling identifier_spelling(SmoteValue text)
{
    uint8_t uuid[UUID_SIZE];
    if (uuid_parse(text, uuid))
        return SPELLS_UUID;
    if (!is_digit(text.bytes[text.size - 1]))
        return is_email(text) ? SPELLS_EMAIL : SPELLS_WORDS;
    if (is_letter(text.bytes[0]))
        return is_prefixed_id(text) ? SPELLS_ID : SPELLS_WORDS;
    return is_phone(text) ? SPELLS_PHONE : SPELLS_WORDS;
}

Spelling spelling_of(SmoteValue text, Parsed *parsed)
{
    if (text.size == 0)
        return SPELLS_NOTHING;
    if (is_hash(text))
        return SPELLS_ID;
    char first = text.bytes[0], last = text.bytes[text.size - 1];
    /* A word that starts a number or a date is a currency, a month or a weekday. */
    bool may_be_quantity = !is_letter(first) || is_digit(last) || last == ')' || last == '-' ||
                           memchr(text.bytes, ':', SMOTE_MIN(text.size, SPELLING_CAPACITY));
    if (may_be_quantity) {
        if (numeral_parse(text, &parsed->numeral))
            return parsed->numeral.unit_kind == UNIT_WORD ? SPELLS_NUMBER_AND_WORD : SPELLS_NUMBER;
        if (time_parse(text, &parsed->time))
            return parsed->time.orders ? SPELLS_DATE : SPELLS_CLOCK;
    }
    Spelling special = text.size <= LONGEST_MARKER ? special_word(text) : SPELLS_WORDS;
    if (special != SPELLS_WORDS)
        return special;
    if ((first == '{' && last == '}') || (first == '[' && last == ']'))
        return SPELLS_JSON;
    return identifier_spelling(text);
}
