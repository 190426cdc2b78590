/* Any text, as any argument, gives a result or a plain error, and changes nothing. */
#include "support.h"

static void check_outcome(int code)
{
    REQUIRE(code == SQLITE_OK || code == SQLITE_ERROR || code == SQLITE_INTERRUPT ||
            code == SQLITE_TOOBIG || code == SQLITE_MISMATCH);
}

/* A filter that we take is one expression to SQLite, with or without brackets. */
static void try_filter(sqlite3 *db, const char *text)
{
    int code = execute(db, "SELECT * FROM smote_columns('t', 'label') WHERE filter = %Q", text);
    check_outcome(code);
    if (code == SQLITE_OK)
        REQUIRE(execute(db, "SELECT 1 FROM t WHERE %s\nLIMIT 0", text) == SQLITE_OK);
}

static void try_target(sqlite3 *db, const char *text)
{
    int code = execute(db, "SELECT smote_into(%Q, 't', 'label')", text);
    check_outcome(code);
    REQUIRE(holds(db,
                  "SELECT count(*) = %d FROM (SELECT 1 FROM main.sqlite_master UNION ALL "
                  "SELECT 1 FROM temp.sqlite_master)",
                  1 + (code == SQLITE_OK)));
}

static void try_setting(sqlite3 *db, const char *text)
{
    check_outcome(execute(db, "SELECT smote_config('threads', %Q)", text));
    check_outcome(execute(db, "SELECT smote_config('memory_limit', %Q)", text));
    REQUIRE(holds(db, "SELECT smote_config('threads') BETWEEN 1 AND 256 AND "
                      "smote_config('memory_limit') >= 1 << 20"));
}

static void try_options(sqlite3 *db, const char *text)
{
    int code = execute(db, "SELECT smote_into('made', 't', 'label', 'near_miss', %Q)", text);
    check_outcome(code);
    REQUIRE(code != SQLITE_OK || holds(db, "SELECT json_type(%Q) = 'object'", text));
}

static void try_module_arguments(sqlite3 *db, const char *text)
{
    int code = execute(db, "CREATE VIRTUAL TABLE temp.v USING smote(t, label, %s)", text);
    check_outcome(code);
    if (code == SQLITE_OK) {
        check_outcome(execute(db, "SELECT x, label FROM v LIMIT 20"));
        REQUIRE(execute(db, "DROP TABLE v") == SQLITE_OK);
    }
}

static void try_roles_and_counts(sqlite3 *db, const char *text)
{
    check_outcome(execute(db, "SELECT * FROM smote_columns('t', 'label', %Q)", text));
    check_outcome(execute(db, "SELECT * FROM smote_classes('t', 'label') WHERE counts = %Q", text));
    check_outcome(execute(db, "SELECT * FROM smote_classes(%Q, %Q)", text, text));
}

static void check(SmoteJob *job, void *input)
{
    static void (*const TRIALS[])(sqlite3 *, const char *) = {
        try_filter,  try_target,           try_setting,
        try_options, try_module_arguments, try_roles_and_counts};
    const unsigned char *text = input;
    if (!*text)
        return;
    sqlite3 *db = open_database();
    execute(db, "CREATE TABLE t AS SELECT value * 0.5 AS x, value > 6 AS label "
                "FROM json_each('[1, 2, 3, 4, 5, 6, 7, 8, 9]')");
    TRIALS[*text % SMOTE_COUNT_OF(TRIALS)](db, (const char *)text + 1);
    REQUIRE(holds(db, "SELECT count(*) = 9 AND sum(x) = 22.5 FROM main.t"));
    close_database(db);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_text(data, size, check);
    return 0;
}
