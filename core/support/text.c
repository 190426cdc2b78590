#include "support/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "support/job_state.h"
#include "support/memory.h"

enum {
    FIRST_CAPACITY = 128,
    LONGEST_QUOTE = 80
};

SmoteText smote_text(SmoteJob *job)
{
    return (SmoteText){job, SMOTE_NEW(job, char, FIRST_CAPACITY), 0, FIRST_CAPACITY};
}

void smote_text_grow(SmoteText *text, size_t extra)
{
    size_t capacity = SMOTE_MAX(text->size + extra + 1, text->capacity * 2);
    SMOTE_RESERVE(text->job, text->bytes, capacity);
    text->capacity = capacity;
}

void smote_append(SmoteText *text, const char *string)
{
    smote_append_bytes(text, string, strlen(string));
}

/* Returns the length that the whole result has, whether or not it fitted. */
static size_t format_at_end(SmoteText *text, const char *format, va_list arguments)
{
    va_list copy;
    va_copy(copy, arguments);
    PlatformLocale *previous = platform_use_locale(text->job->c_locale);
    int length = vsnprintf(text->bytes + text->size, text->capacity - text->size, format, copy);
    platform_use_locale(previous);
    va_end(copy);
    return (size_t)SMOTE_MAX(length, 0);
}

static void append_formatted(SmoteText *text, const char *format, va_list arguments)
{
    size_t length = format_at_end(text, format, arguments);
    if (text->size + length >= text->capacity) {
        smote_text_grow(text, length);
        format_at_end(text, format, arguments);
    }
    text->size += length;
}

void smote_append_format(SmoteText *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_formatted(text, format, arguments);
    va_end(arguments);
}

char *smote_format(SmoteJob *job, const char *format, ...)
{
    SmoteText text = smote_text(job);
    va_list arguments;
    va_start(arguments, format);
    append_formatted(&text, format, arguments);
    va_end(arguments);
    return text.bytes;
}

const char *smote_quote(SmoteJob *job, const char *bytes, size_t size)
{
    if (size <= LONGEST_QUOTE)
        return smote_format(job, "\"%.*s\"", (int)size, bytes);
    int kept = LONGEST_QUOTE;
    while (kept > 0 && (bytes[kept] & 0xC0) == 0x80) /* the middle of a UTF-8 character */
        kept--;
    return smote_format(job, "\"%.*s...\"", kept, bytes);
}
