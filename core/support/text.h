/* Growing strings, and numbers as text whatever the application's locale. */
#ifndef SMOTE_TEXT_H
#define SMOTE_TEXT_H

#include <string.h>

#include "support/job.h"

/* `bytes` always ends in a zero. Set `size` to 0 to use the space again. */
typedef struct SmoteText {
    SmoteJob *job;
    char *bytes;
    size_t size, capacity;
} SmoteText;

SmoteText smote_text(SmoteJob *job);
void smote_text_grow(SmoteText *text, size_t extra);

static inline void smote_append_bytes(SmoteText *text, const void *bytes, size_t size)
{
    if (text->size + size >= text->capacity)
        smote_text_grow(text, size);
    char *end = text->bytes + text->size;
    text->size += size;
    memcpy(end, bytes, size);
    end[size] = '\0';
}

void smote_append(SmoteText *text, const char *string);
void smote_append_format(SmoteText *text, const char *format, ...) SMOTE_PRINTF(2);
char *smote_format(SmoteJob *job, const char *format, ...) SMOTE_PRINTF(2);

/* Users' text for a message: in double quotes, and cut short if long. */
const char *smote_quote(SmoteJob *job, const char *bytes, size_t size);

enum {
    SMOTE_NUMBER_CAPACITY = 32,
    /* Rough nanoseconds to print or parse a double. */
    DIGITS_WORK = 80
};

/* These three never fail, so workers may call them. The first two return the length. */
size_t smote_print_integer(int64_t integer, char text[SMOTE_NUMBER_CAPACITY]);
/* A finite number, with enough digits to read back exactly. */
size_t smote_print_real(double real, char text[SMOTE_NUMBER_CAPACITY]);
double smote_parse_real(const SmoteJob *job, const char *text);

static inline char smote_lower(char letter)
{
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

/* Whether `bytes` spell `word`, ignoring the case of ASCII letters. */
static inline bool smote_same_word(const char *bytes, size_t size, const char *word)
{
    for (size_t i = 0; i < size; i++)
        if (!word[i] || smote_lower(bytes[i]) != smote_lower(word[i]))
            return false;
    return !word[size];
}

#endif
