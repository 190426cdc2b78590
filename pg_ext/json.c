/* Options given as JSON, through the server's own parser. */
#include "call.h"

#include "common/jsonapi.h"
#include "mb/pg_wchar.h"

#if PG_VERSION_NUM >= 160000
#define ACTION JsonParseErrorType
#define CARRY_ON return JSON_SUCCESS
#else
#define ACTION void
#define CARRY_ON (void)0
#endif

typedef struct Walk {
    JsonLexContext *lexer;
    SmoteJsonVisitor *visit;
    void *context;
    const char *start; /* of the member that is being read */
    SmoteValue scalar;
} Walk;

static bool at_top(const Walk *walk)
{
    return walk->lexer->lex_level == 1;
}

static ACTION start_element(void *state, bool is_null)
{
    Walk *walk = state;
    if (at_top(walk))
        walk->start = walk->lexer->token_start;
    CARRY_ON;
}

static ACTION start_field(void *state, char *key, bool is_null)
{
    return start_element(state, is_null);
}

static ACTION take_scalar(void *state, char *token, JsonTokenType type)
{
    Walk *walk = state;
    if (at_top(walk))
        walk->scalar = type == JSON_TOKEN_NULL ? smote_null() : smote_string(pstrdup(token));
    CARRY_ON;
}

static ACTION end_field(void *state, char *key, bool is_null)
{
    Walk *walk = state;
    if (at_top(walk)) {
        size_t size = (size_t)(walk->lexer->prev_token_terminator - walk->start);
        bool nested = *walk->start == '{' || *walk->start == '[';
        walk->visit(walk->context, key,
                    nested ? smote_bytes(SMOTE_TEXT, walk->start, size) : walk->scalar);
    }
    CARRY_ON;
}

static ACTION end_element(void *state, bool is_null)
{
    return end_field(state, NULL, is_null);
}

SmoteJsonShape json_read(SmoteJob *job, const char *json, SmoteJsonVisitor *visit, void *context)
{
    JsonLexContext *lexer = makeJsonLexContextCstringLen(
#if PG_VERSION_NUM >= 170000
        NULL,
#endif
        (char *)json, (int)strlen(json), GetDatabaseEncoding(), true);
    JsonSemAction actions = {.semstate =
                                 &(Walk){.lexer = lexer, .visit = visit, .context = context},
                             .object_field_start = start_field,
                             .object_field_end = end_field,
                             .array_element_start = start_element,
                             .array_element_end = end_element,
                             .scalar = take_scalar};
    if (pg_parse_json(lexer, &actions) != JSON_SUCCESS)
        return SMOTE_JSON_OTHER;
    char first = json[strspn(json, " \t\r\n")];
    return first == '{' ? SMOTE_JSON_OBJECT : first == '[' ? SMOTE_JSON_ARRAY : SMOTE_JSON_OTHER;
}
