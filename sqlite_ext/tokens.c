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

static char *copy_span(SmoteJob *job, const char *start, const char *end)
{
    return memcpy(SMOTE_NEW(job, char, (size_t)(end - start) + 1), start, (size_t)(end - start));
}

/* The text from `start` to `end`: unquoted if it is one quoted token, else trimmed. */
static const char *unquote(SmoteJob *job, const char *start, const char *end)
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

TableName parse_table_name(SmoteJob *job, const char *text)
{
    const char *end = text + strlen(text);
    Token first = token_first(text);
    const char *dot = strchr(first.kind == TOKEN_QUOTED ? first.end : text, '.');
    if (!dot)
        return (TableName){NULL, unquote(job, text, end)};
    return (TableName){unquote(job, text, dot), unquote(job, dot + 1, end)};
}

const char *parse_module_name(SmoteJob *job, const char *sql)
{
    Token token = token_first_in_code(sql);
    while (token.kind != TOKEN_END && !token_is(token, "using"))
        token = token_first_in_code(token.end);
    return token_text(job, token_first_in_code(token.end));
}

void parse_module_argument(SmoteJob *job, const char *text, const char **name, SmoteValue *value)
{
    Token first = token_first_in_code(text), second = token_first_in_code(first.end);
    *name = NULL;
    if (first.kind != TOKEN_MARK && token_is(second, "=")) {
        *name = unquote(job, first.start, first.end);
        first = token_first_in_code(second.end + (*second.end == '>'));
        second = token_first_in_code(first.end);
    }
    if (first.kind == TOKEN_QUOTED && *first.start == '\'' && second.kind != TOKEN_END)
        smote_fail(job, SMOTE_BAD_ARGUMENT,
                   "argument %s is not a plain value" SMOTE_REMEDY
                   "A virtual table takes literals, not expressions.",
                   smote_quote(job, text, strlen(text)));
    *value = token_is(first, "null") && second.kind == TOKEN_END
                 ? smote_null()
                 : smote_string(unquote(job, first.start, text + strlen(text)));
}

/* Adds what stands in the brackets that follow `keyword`, if any do. */
static void add_bracketed(SmoteJob *job, TableDefinition *definition, Token keyword, size_t column)
{
    Token open = token_first_in_code(keyword.end), close = open;
    if (!token_is(open, "("))
        return;
    for (int depth = 1; depth > 0 && close.kind != TOKEN_END;) {
        close = token_first(close.end);
        depth += token_is(close, "(") - token_is(close, ")");
    }
    SMOTE_RESERVE(job, definition->expressions, definition->expression_count + 1);
    definition->expressions[definition->expression_count++] =
        (TableExpression){copy_span(job, open.end, close.start), column};
}

/* A token directly inside the table's brackets. `column` is NULL past the last one. */
static void read_definition_part(SmoteJob *job, TableDefinition *definition, Token token,
                                 SmoteColumn *column, size_t place)
{
    if (token_is(token, "check")) {
        add_bracketed(job, definition, token, TABLE_CHECK);
    } else if (column && token_is(token, "as")) {
        add_bracketed(job, definition, token, place);
    } else if (column && token.kind == TOKEN_COMMENT && *token.start == '/' &&
               token.end - token.start >= 4) {
        const char *inside = copy_span(job, token.start + 2, token.end - 2);
        column->comment = unquote(job, inside, inside + strlen(inside));
    }
}

TableDefinition parse_table_definition(SmoteJob *job, const char *sql, SmoteColumn *columns,
                                       size_t column_count)
{
    TableDefinition definition = {0};
    size_t column = 0;
    int depth = 0;
    bool past_columns = false;
    for (Token token = token_first(sql); token.kind != TOKEN_END; token = token_first(token.end)) {
        if (past_columns) {
            definition.strict |= token_is(token, "strict");
            definition.without_rowid |= token_is(token, "without");
        } else if (token.kind == TOKEN_MARK) {
            depth += token_is(token, "(") - token_is(token, ")");
            column += depth == 1 && token_is(token, ",");
            past_columns = depth == 0 && token_is(token, ")");
        } else if (depth == 0) {
            definition.oversampled |= token_is(token, "/* " SMOTE_OVERSAMPLED_MARK " */");
        } else if (depth == 1) {
            read_definition_part(job, &definition, token,
                                 column < column_count ? &columns[column] : NULL, column);
        }
    }
    return definition;
}
