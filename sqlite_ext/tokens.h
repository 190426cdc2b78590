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

/* The text from `start` to `end`, as it stands. */
char *copy_span(SmoteJob *job, const char *start, const char *end);
/* The same, but unquoted if it is one quoted token, and otherwise trimmed. */
const char *unquote(SmoteJob *job, const char *start, const char *end);

#endif
