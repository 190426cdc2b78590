/* A position in text, for the parsers of numbers and times. The text need not end in a zero. */
#ifndef SMOTE_SCANNER_H
#define SMOTE_SCANNER_H

#include "support/text.h"
#include "value/value.h"

typedef struct Scanner {
    const char *at, *end;
} Scanner;

static inline Scanner scanner_of(SmoteValue text)
{
    return (Scanner){text.bytes, text.bytes + text.size};
}

static inline SmoteValue text_between(const char *start, const char *end)
{
    return smote_bytes(SMOTE_TEXT, start, (size_t)(end - start));
}

static inline bool is_digit(char character)
{
    return (unsigned char)(character - '0') < 10;
}

static inline bool is_letter(char character)
{
    return (unsigned char)((character | 0x20) - 'a') < 26;
}

static inline bool is_capital(char character)
{
    return (unsigned char)(character - 'A') < 26;
}

/* The next byte, or 0 at the end. */
static inline char peek(const Scanner *scanner)
{
    return (char)(scanner->at < scanner->end ? *scanner->at : '\0');
}

/* Each take function moves past what it names, if that comes next, and says whether it did. */

static inline bool take(Scanner *scanner, char character)
{
    bool found = scanner->at < scanner->end && *scanner->at == character;
    scanner->at += found;
    return found;
}

static inline bool take_string(Scanner *scanner, const char *string)
{
    const char *at = scanner->at;
    for (; *string; string++, at++)
        if (at == scanner->end || *at != *string)
            return false;
    scanner->at = at;
    return true;
}

/* Returns how many. */
static inline size_t take_digits(Scanner *scanner)
{
    const char *start = scanner->at, *at = start;
    while (at < scanner->end && is_digit(*at))
        at++;
    scanner->at = at;
    return (size_t)(at - start);
}

static inline SmoteValue take_letters(Scanner *scanner)
{
    const char *start = scanner->at;
    while (is_letter(peek(scanner)))
        scanner->at++;
    return text_between(start, scanner->at);
}

/* An ordinary space, or either of the no-break ones. */
static inline bool take_space(Scanner *scanner)
{
    return take(scanner, ' ') || take_string(scanner, "\u00a0") || take_string(scanner, "\u202f");
}

/* Whether `word` is in `list`, ignoring letter case. Each word of the list is followed by a "|". */
static inline bool is_listed(SmoteValue word, const char *list)
{
    for (const char *bar; (bar = strchr(list, '|')); list = bar + 1) {
        if ((size_t)(bar - list) != word.size)
            continue;
        size_t same = 0;
        while (same < word.size && smote_lower(word.bytes[same]) == list[same])
            same++;
        if (same == word.size)
            return true;
    }
    return false;
}

#endif
