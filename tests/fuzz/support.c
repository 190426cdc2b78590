#include "support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_INSTRUCTIONS = 1000000,
    LONGEST_VALUE = 1 << 22
};

void report_broken(const char *property, const char *file, int line)
{
    fprintf(stderr, "%s:%d: broken: %s\n", file, line, property);
    abort();
}

void check_text(const uint8_t *data, size_t size, void (*check)(SmoteJob *job, void *text))
{
    /* Of the exact size, so that reading past its end is seen. */
    char *text = strndup((const char *)data, size);
    SmoteJob *job = smote_job_new(&(SmoteRuntime){.threads = 1}, NULL);
    const SmoteError *error = smote_try(job, check, text);
    if (error)
        report_broken(error->message, __FILE__, __LINE__);
    smote_job_free(job);
    free(text);
}

static int give_up(void *unused)
{
    return 1;
}

sqlite3 *open_database(void)
{
    sqlite3 *db = NULL;
    sqlite3_auto_extension((void (*)(void))sqlite3_smote_init);
    REQUIRE(sqlite3_open(":memory:", &db) == SQLITE_OK);
    sqlite3_reset_auto_extension(); /* a call's private database has no use for it */
    REQUIRE(holds(db, "SELECT smote_config('memory_limit', '64MB')"));
    sqlite3_progress_handler(db, MOST_INSTRUCTIONS, give_up, NULL);
    sqlite3_limit(db, SQLITE_LIMIT_LENGTH, LONGEST_VALUE);
    return db;
}

void close_database(sqlite3 *db)
{
    REQUIRE(sqlite3_get_autocommit(db));
    REQUIRE(sqlite3_close(db) == SQLITE_OK);
}

/* Runs the first statement alone. */
static int run(sqlite3 *db, const char *format, va_list arguments, bool *first_value)
{
    char *sql = sqlite3_vmprintf(format, arguments);
    sqlite3_stmt *statement = NULL;
    int code = sqlite3_prepare_v2(db, sql, -1, &statement, NULL);
    sqlite3_free(sql);
    if (code != SQLITE_OK)
        return code;
    *first_value = sqlite3_step(statement) == SQLITE_ROW && sqlite3_column_int64(statement, 0);
    while (sqlite3_stmt_busy(statement))
        sqlite3_step(statement);
    return sqlite3_finalize(statement);
}

int execute(sqlite3 *db, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int code = run(db, format, arguments, &(bool){false});
    va_end(arguments);
    return code;
}

bool holds(sqlite3 *db, const char *format, ...)
{
    bool value = false;
    va_list arguments;
    va_start(arguments, format);
    int code = run(db, format, arguments, &value);
    va_end(arguments);
    return code == SQLITE_OK && value;
}
