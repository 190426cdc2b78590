#include "parse.h"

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

/* After NOT NULL, the same clause only puts the column's default in place of a NULL. */
bool parse_replaces_on_conflict(const char *sql)
{
    bool after_null = false;
    for (Token token = token_first_in_code(sql), next; token.kind != TOKEN_END; token = next) {
        next = token_first_in_code(token.end);
        if (!after_null && token_is(token, "on") && token_is(next, "conflict") &&
            token_is(token_first_in_code(next.end), "replace"))
            return true;
        after_null = token_is(token, "null");
    }
    return false;
}
