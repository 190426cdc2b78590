#include "value/json_string.h"

#include "support/vector.h"

#define NEEDS_ESCAPE(bytes) (((bytes) < ' ') | ((bytes) == '"') | ((bytes) == '\\'))

static const char *skip_unescaped(const char *at, const char *end)
{
    for (; end - at >= (ptrdiff_t)sizeof(Byte16); at += sizeof(Byte16)) {
        Long2 found = (Long2)NEEDS_ESCAPE(*(const Byte16 *)at);
        if (found[0] | found[1])
            break;
    }
    while (at < end && !NEEDS_ESCAPE((uint8_t)*at))
        at++;
    return at;
}

void json_append_string(SmoteText *json, SmoteValue text)
{
    const char *start = text.bytes, *end = start + text.size;
    smote_append_bytes(json, "\"", 1);
    for (const char *at = start; (at = skip_unescaped(at, end)) < end; at++) {
        smote_append_bytes(json, start, (size_t)(at - start));
        bool is_control = (uint8_t)*at < ' ';
        if (is_control)
            smote_append_format(json, "\\u%04x", *at);
        else
            smote_append_bytes(json, "\\", 1);
        start = at + is_control;
    }
    smote_append_bytes(json, start, (size_t)(end - start));
    smote_append_bytes(json, "\"", 1);
}
