/* Declared types: what they say of a column, and how a copy of the column is declared. */
#include <math.h>
#include <stdlib.h>

#include "source.h"

static bool matches(const char *type, const char *pattern)
{
    return sqlite3_strlike(pattern, type, 0) == 0;
}

/* By SQLite's rules of affinity, and then by the words that people use. */
void declaration_classify(Declaration *declaration, SmoteColumn *column)
{
    const char *type = declaration->type;
    declaration->affinity = AFFINITY_NUMERIC;
    if (matches(type, "%INT%")) {
        column->kind = SMOTE_KIND_INTEGER;
    } else if (matches(type, "%CHAR%") || matches(type, "%CLOB%") || matches(type, "%TEXT%")) {
        column->kind = SMOTE_KIND_TEXT;
        declaration->affinity = AFFINITY_TEXT;
    } else if (matches(type, "%BLOB%") || !*type) {
        declaration->affinity = AFFINITY_NONE;
    } else if (matches(type, "%REAL%") || matches(type, "%FLOA%") || matches(type, "%DOUB%")) {
        column->kind = SMOTE_KIND_FLOAT;
        declaration->affinity = AFFINITY_REAL;
    } else if (matches(type, "BOOL%")) {
        column->kind = SMOTE_KIND_BOOLEAN;
    } else if (matches(type, "JSON%")) {
        column->kind = SMOTE_KIND_OTHER;
    } else if (matches(type, "DEC%") || matches(type, "NUM%")) {
        const char *comma = strchr(type, ',');
        column->kind = SMOTE_KIND_DECIMAL;
        /* SQLite keeps the fractions of a NUMERIC(10), so only a stated scale counts. */
        column->has_scale = comma != NULL;
        column->scale = comma ? (int)(strtol(comma + 1, NULL, 10) % 1000) : 0;
    }
}

/*
 * By SQLite's grammar. Its own sqlite3_value_numeric_type() changes the value that it is given, and
 * in 3.53 crashes on a copy from sqlite3_value_dup().
 */
static bool spells_number(const char *text)
{
    static const char SPACES[] = " \t\n\v\f\r", DIGITS[] = "0123456789";
    text += strspn(text, SPACES);
    text += *text == '+' || *text == '-';
    size_t whole = strspn(text, DIGITS);
    text += whole + (text[whole] == '.');
    size_t fraction = strspn(text, DIGITS);
    text += fraction;
    if (smote_lower(*text) == 'e') {
        const char *exponent = text + 1 + (text[1] == '+' || text[1] == '-');
        size_t digits = strspn(exponent, DIGITS);
        text = digits ? exponent + digits : text;
    }
    return whole + fraction > 0 && !text[strspn(text, SPACES)];
}

bool affinity_converts(Affinity affinity, SmoteValue value)
{
    if (affinity == AFFINITY_NONE || affinity == AFFINITY_TEXT)
        return affinity == AFFINITY_TEXT && smote_is_number(value);
    if (value.type == SMOTE_TEXT)
        return spells_number(value.bytes);
    if (value.type != SMOTE_REAL)
        return value.type == SMOTE_INTEGER && affinity == AFFINITY_REAL;
    if (affinity == AFFINITY_REAL)
        return value.real == 0 && signbit(value.real);
    return fabs(value.real) < 0x1p63 && value.real == (double)(int64_t)value.real;
}

/* Words that are not keywords, and perhaps sizes in brackets. Any other type must be quoted. */
static bool is_plain_type(const char *type)
{
    Token token = token_first(type);
    if (token.kind != TOKEN_WORD)
        return false;
    for (; token.kind == TOKEN_WORD; token = token_first(token.end))
        if (sqlite3_keyword_check(token.start, (int)(token.end - token.start)) ||
            smote_lower(*token.start) < 'a' || smote_lower(*token.start) > 'z')
            return false;
    if (token.kind == TOKEN_END)
        return true;
    const char *sizes = token.end, *end = sizes + strspn(sizes, "0123456789");
    if (end > sizes && *end == ',') {
        sizes = end + 1 + strspn(end + 1, " ");
        end = sizes + strspn(sizes, "0123456789");
    }
    return token_is(token, "(") && end > sizes && strcmp(end, ")") == 0;
}

void source_declare_column(const Source *source, size_t column, bool with_type, SmoteText *sql)
{
    const Declaration *declaration = &source->declarations[column];
    append_sql(sql, "\"%w\"", source->base.columns[column].name);
    if (with_type && *declaration->type)
        append_sql(sql, is_plain_type(declaration->type) ? " %s" : " \"%w\"", declaration->type);
    if (declaration->collation)
        append_sql(sql, " COLLATE \"%w\"", declaration->collation);
}
