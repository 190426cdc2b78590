#include "tokens.h"

static const char SPACES[] = " \t\n\f\r";

static bool is_word_character(char character)
{
    char lower = smote_lower(character);
    return (lower >= 'a' && lower <= 'z') || (lower >= '0' && lower <= '9') || lower == '_' ||
           lower == '$' || (character & 0x80);
}

static char closing_quote(char opening)
{
    return (char)(opening == '[' ? ']' : opening);
}

/* NULL if the quote is never closed. */
static const char *end_of_quoted(const char *start)
{
    char closing = closing_quote(*start);
    const char *end = strchr(start + 1, closing);
    while (end && closing != ']' && end[1] == closing)
        end = strchr(end + 2, closing);
    return end ? end + 1 : NULL;
}

Token token_first(const char *text)
{
    const char *start = text + strspn(text, SPACES), *end = start;
    if (!*start)
        return (Token){TOKEN_END, start, start};
    if (start[0] == '-' && start[1] == '-')
        return (Token){TOKEN_COMMENT, start, start + strcspn(start, "\n")};
    if (start[0] == '/' && start[1] == '*') {
        end = strstr(start + 2, "*/");
        return (Token){TOKEN_COMMENT, start, end ? end + 2 : start + strlen(start)};
    }
    if (strchr("'\"`[", *start)) {
        end = end_of_quoted(start);
        return end ? (Token){TOKEN_QUOTED, start, end}
                   : (Token){TOKEN_UNCLOSED, start, start + strlen(start)};
    }
    while (is_word_character(*end))
        end++;
    return end > start ? (Token){TOKEN_WORD, start, end} : (Token){TOKEN_MARK, start, start + 1};
}

Token token_first_in_code(const char *text)
{
    Token token = token_first(text);
    while (token.kind == TOKEN_COMMENT)
        token = token_first(token.end);
    return token;
}

bool token_is(Token token, const char *word_or_mark)
{
    return smote_same_word(token.start, (size_t)(token.end - token.start), word_or_mark);
}

bool token_names(Token token, const char *name)
{
    bool quoted = token.kind == TOKEN_QUOTED;
    return token_is((Token){token.kind, token.start + quoted, token.end - quoted}, name);
}

char *copy_span(SmoteJob *job, const char *start, const char *end)
{
    return memcpy(SMOTE_NEW(job, char, (size_t)(end - start) + 1), start, (size_t)(end - start));
}

const char *unquote(SmoteJob *job, const char *start, const char *end)
{
    start += strspn(start, SPACES);
    while (end > start && strchr(SPACES, end[-1]))
        end--;
    Token token = token_first(start);
    if (token.kind != TOKEN_QUOTED || token.end != end)
        return copy_span(job, start, SMOTE_MAX(start, end));

    char *text = SMOTE_NEW(job, char, (size_t)(end - start)), *next = text;
    for (const char *at = start + 1; at < end - 1; at++) {
        *next++ = *at;
        at += *at == closing_quote(*start);
    }
    return text;
}

bool token_is_name(Token token)
{
    if (token.kind == TOKEN_QUOTED)
        return *token.start != '\'';
    bool starts_blob = token_is(token, "x") && *token.end == '\'';
    return token.kind == TOKEN_WORD && !strchr("0123456789", *token.start) && !starts_blob;
}

const char *token_text(SmoteJob *job, Token token)
{
    return unquote(job, token.start, token.end);
}
