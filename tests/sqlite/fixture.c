#include "fixture.h"

#include <dirent.h>
#include <stdio.h>

#include "support/random.h"

static const sqlite3_api_routines *routines;

static int note_routines(sqlite3 *db, char **message, const sqlite3_api_routines *api)
{
    routines = api;
    return SQLITE_OK;
}

int load_smote(sqlite3 *db)
{
    char *message = NULL;
    int code = sqlite3_smote_init(db, &message, routines);
    sqlite3_free(message);
    return code;
}

/* SQLite shows its table of routines only to an extension that it starts itself. */
sqlite3 *open_database(const char *path)
{
    sqlite3 *db = NULL;
    sqlite3_auto_extension((void (*)(void))note_routines);
    assert_int_equal(sqlite3_open(path, &db), SQLITE_OK);
    assert_int_equal(load_smote(db), SQLITE_OK);
    return db;
}

void close_database(sqlite3 *db)
{
    assert_int_equal(sqlite3_close(db), SQLITE_OK);
}

static uint64_t digest_row(uint64_t digest, sqlite3_stmt *row)
{
    for (int i = 0; i < sqlite3_column_count(row); i++) {
        int type = sqlite3_column_type(row, i);
        if (type == SQLITE_TEXT || type == SQLITE_BLOB) {
            const void *bytes = sqlite3_column_blob(row, i);
            digest = hash_bytes(digest + type, bytes, (size_t)sqlite3_column_bytes(row, i));
        } else {
            double number = sqlite3_column_double(row, i);
            digest = hash_bytes(digest + type, &number, sizeof number);
        }
    }
    return digest;
}

Outcome attempt(sqlite3 *db, const char *sql)
{
    Outcome outcome = {0};
    while (outcome.code == SQLITE_OK && *sql) {
        sqlite3_stmt *statement = NULL;
        outcome.code = sqlite3_prepare_v2(db, sql, -1, &statement, &sql);
        while (statement && (outcome.code = sqlite3_step(statement)) == SQLITE_ROW)
            outcome.digest = digest_row(outcome.digest, statement);
        if (outcome.code == SQLITE_DONE)
            outcome.code = SQLITE_OK;
        if (outcome.code != SQLITE_OK)
            snprintf(outcome.message, sizeof outcome.message, "%s", sqlite3_errmsg(db));
        sqlite3_finalize(statement);
    }
    return outcome;
}

uint64_t run(sqlite3 *db, const char *sql)
{
    Outcome outcome = attempt(db, sql);
    if (outcome.code != SQLITE_OK)
        fail_msg("%s: %s", sql, outcome.message);
    return outcome.digest;
}

int64_t integer_of(sqlite3 *db, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(db, sql, -1, &statement, NULL);
    if (sqlite3_step(statement) != SQLITE_ROW)
        fail_msg("%s: %s", sql, sqlite3_errmsg(db));
    int64_t integer = sqlite3_column_int64(statement, 0);
    sqlite3_finalize(statement);
    return integer;
}

void create_source(sqlite3 *db, int rows)
{
    char *sql = sqlite3_mprintf(
        "CREATE TABLE t (id INTEGER PRIMARY KEY, x REAL, y REAL, kind TEXT, label TEXT);"
        "WITH RECURSIVE series(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM series WHERE i < %d) "
        "INSERT INTO t SELECT i, i * 7919 %% 10007 / 1e4 + (i %% 3 = 0), i * i * 31 %% 9973 / 7.0, "
        "char(97 + i %% 2), iif(i %% 3, 'common', 'rare') FROM series;"
        "CREATE VIEW held_out AS SELECT -id AS id, x + 0.01 AS x, y, kind, label FROM t",
        rows);
    run(db, sql);
    sqlite3_free(sql);
}

bool target_exists(sqlite3 *db)
{
    return integer_of(db, "SELECT 'made' IN (SELECT name FROM main.sqlite_master UNION ALL "
                          "SELECT name FROM temp.sqlite_master)");
}

void assert_idle(sqlite3 *db)
{
    assert_true(sqlite3_get_autocommit(db));
    assert_int_equal(sqlite3_txn_state(db, NULL), SQLITE_TXN_NONE);
    assert_null(sqlite3_next_stmt(db, NULL));
}

size_t open_file_count(void)
{
    DIR *directory = opendir("/proc/self/fd");
    size_t count = 0;
    for (const struct dirent *entry; directory && (entry = readdir(directory));)
        count += entry->d_name[0] != '.';
    assert_true(directory && closedir(directory) == 0);
    return count;
}
