/* Just enough of SQLite's lexer for the text that it hands us unparsed. */
#ifndef SMOTE_SQLITE_TOKENS_H
#define SMOTE_SQLITE_TOKENS_H

#include "smote.h"

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_QUOTED,   /* a name or a string */
    TOKEN_UNCLOSED, /* from a quote to the end */
    TOKEN_COMMENT,
    TOKEN_MARK, /* any other single character */
} TokenKind;

typedef struct Token {
    TokenKind kind;
    const char *start, *end;
} Token;

/* The first token in `text`, after any white space. */
Token token_first(const char *text);
/* The same, passing over comments too. */
Token token_first_in_code(const char *text);
bool token_is(Token token, const char *word_or_mark);
/* Whether it is this plain name, in quotes or not. */
bool token_names(Token token, const char *name);

/* Whether it could name a column: it is no number, string or blob. */
bool token_is_name(Token token);
/* Without its quotes. */
const char *token_text(SmoteJob *job, Token token);

/* `schema` is NULL if the name has none. */
typedef struct TableName {
    const char *schema, *table;
} TableName;

/* Each part may be quoted; one that is not is taken as it stands, spaces and all. */
TableName parse_table_name(SmoteJob *job, const char *text);

/* The name after USING in a CREATE VIRTUAL TABLE statement, or "". */
const char *parse_module_name(SmoteJob *job, const char *sql);

/* One argument of CREATE VIRTUAL TABLE: a value, or `name => value`. */
void parse_module_argument(SmoteJob *job, const char *text, const char **name, SmoteValue *value);

#define TABLE_CHECK SIZE_MAX

typedef struct TableExpression {
    const char *sql;
    size_t column; /* that it generates, or TABLE_CHECK */
} TableExpression;

typedef struct TableDefinition {
    TableExpression *expressions;
    size_t expression_count;
    bool strict, without_rowid;
    bool oversampled; /* the mark stands in a comment before the columns */
} TableDefinition;

/* Reads a CREATE TABLE statement. A column's comment is the last block comment in it. */
TableDefinition parse_table_definition(SmoteJob *job, const char *sql, SmoteColumn *columns,
                                       size_t column_count);

#endif
