/* Our lexer agrees with SQLite's, and whatever SQLite quotes we read back. */
#include "parse.h"
#include "support.h"

static const char *printed(SmoteJob *job, char *text)
{
    const char *copy = smote_format(job, "%s", text);
    sqlite3_free(text);
    return copy;
}

static bool is_open_comment(Token token)
{
    return token.kind == TOKEN_COMMENT && *token.start == '/' &&
           (token.end - token.start < 4 || memcmp(token.end - 2, "*/", 2) != 0);
}

static void check_tokens(const char *text)
{
    bool complete = false, has_trigger = false;
    const char *previous = text;
    Token token;
    for (token = token_first(text); token.kind != TOKEN_END; token = token_first(token.end)) {
        REQUIRE(token.start == previous + strspn(previous, " \t\n\f\r") && token.end > token.start);
        previous = token.end;
        has_trigger |= token_is(token, "trigger");
        if (token.kind != TOKEN_COMMENT || is_open_comment(token))
            complete = token_is(token, ";");
    }
    REQUIRE(token.end == text + strlen(text));
    REQUIRE(has_trigger || complete == sqlite3_complete(text));
}

static void check_names(SmoteJob *job, const char *text)
{
    TableName name = parse_table_name(job, text);
    REQUIRE(strlen(name.table) + (name.schema ? strlen(name.schema) : 0) <= strlen(text));
    name = parse_table_name(job, printed(job, sqlite3_mprintf("\"%w\"", text)));
    REQUIRE(!name.schema && strcmp(name.table, text) == 0);
    name = parse_table_name(job, printed(job, sqlite3_mprintf(" %Q . \"%w\" ", text, text)));
    REQUIRE(name.schema && strcmp(name.schema, text) == 0 && strcmp(name.table, text) == 0);
}

static void parse_any_argument(SmoteJob *job, void *text)
{
    const char *name;
    SmoteValue value;
    parse_module_argument(job, text, &name, &value);
    REQUIRE(value.size <= strlen(text));
}

static void check_arguments(SmoteJob *job, char *text)
{
    const SmoteError *error = smote_try(job, parse_any_argument, text);
    REQUIRE(!error || error->status == SMOTE_BAD_ARGUMENT);

    const char *name;
    SmoteValue value;
    parse_module_argument(job, printed(job, sqlite3_mprintf("%Q", text)), &name, &value);
    REQUIRE(!name && strcmp(value.bytes, text) == 0);
    parse_module_argument(job, printed(job, sqlite3_mprintf("\"%w\"/**/=> %Q", text, text)), &name,
                          &value);
    REQUIRE(name && strcmp(name, text) == 0 && strcmp(value.bytes, text) == 0);
}

/* The text defines the first columns. If SQLite takes it, we must see the table as SQLite does. */
static void check_definition(SmoteJob *job, const char *text)
{
    enum {
        MOST_COLUMNS = 8
    };
    SmoteColumn columns[MOST_COLUMNS] = {0};
    parse_table_definition(job, text, columns, MOST_COLUMNS);

    static sqlite3 *db;
    if (!db)
        sqlite3_open(":memory:", &db);
    if (execute(db, "CREATE TABLE t (%s, last ANY /* mark */)", text) != SQLITE_OK)
        return;
    sqlite3_stmt *entry = NULL;
    sqlite3_prepare_v2(db,
                       "SELECT sql, strict, wr, (SELECT cid FROM pragma_table_xinfo('t') WHERE "
                       "name = 'last') FROM sqlite_master, pragma_table_list('t') WHERE "
                       "sqlite_master.name = 't'",
                       -1, &entry, NULL);
    REQUIRE(sqlite3_step(entry) == SQLITE_ROW);
    const char *sql = (const char *)sqlite3_column_text(entry, 0);
    TableDefinition definition = parse_table_definition(job, sql, columns, MOST_COLUMNS);
    REQUIRE(definition.strict == sqlite3_column_int(entry, 1));
    REQUIRE(definition.without_rowid == sqlite3_column_int(entry, 2));
    int last = sqlite3_column_int(entry, 3);
    if (last > 0 && last < MOST_COLUMNS && !strcasestr(text, "last"))
        REQUIRE(columns[last].comment && strcmp(columns[last].comment, "mark") == 0);
    sqlite3_finalize(entry);
    REQUIRE(execute(db, "DROP TABLE t") == SQLITE_OK);
}

static void check(SmoteJob *job, void *text)
{
    check_tokens(text);
    check_names(job, text);
    check_arguments(job, text);
    check_definition(job, text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_text(data, size, check);
    return 0;
}
