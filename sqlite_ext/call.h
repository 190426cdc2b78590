/* One call of one function on one connection: the core's job, and SQLite's side of it. */
#ifndef SMOTE_SQLITE_CALL_H
#define SMOTE_SQLITE_CALL_H

#include <sqlite3ext.h>

#include "smote.h"

SQLITE_EXTENSION_INIT3

typedef struct Connection {
    sqlite3 *db;
    int references;
    int threads;
    size_t memory_limit, memory_in_use;
    int nesting; /* calls at work, one inside another */
    /* These three are NULL except while smote_into reads, while it inserts, and during a probe. */
    struct Target *target;
    struct RowPipe *row_pipe;
    struct CollationProbe *collation_probe;
} Connection;

/* What SQLite keeps for each function or module that we register. */
typedef struct Registration {
    Connection *connection;
    const SmoteFunction *function;
} Registration;

/* A call of a scalar function. */
typedef struct Invocation {
    sqlite3_context *context;
    const SmoteFunction *function;
    size_t count;
    sqlite3_value **values;
} Invocation;

typedef struct Call {
    SmoteHost host;
    SmoteJob *job;
    Connection *connection;
    /* If set, the call comes from a database file, and may read only that schema's own tables. */
    const char *confined_to;
    struct Transaction *transaction; /* of smote_into */

    sqlite3_stmt *statements[16]; /* those open at once */
    size_t statement_count;
    sqlite3_stmt *interrupt_probe;
    sqlite3_stmt *comparison; /* one of `statements` */
    const struct Collation *compared_by;
    sqlite3 *private_db; /* see call_private_db() */
    int private_table_count;

    double next_progress_report;
    sqlite3_file *spill;
    int host_error_code;
} Call;

/* Returns NULL when out of memory. All else on a call happens inside call_try(). */
Call *call_new(Connection *connection);
void call_free(Call *call);

static inline Call *call_of(const SmoteJob *job)
{
    return smote_job_owner(job);
}

/*
 * Returns SQLite's result code. On failure, replaces `*message` with one from sqlite3_malloc().
 * No statement outlives it, since applications finalise all that sqlite3_next_stmt() shows.
 */
int call_try(Call *call, void (*body)(SmoteJob *, void *), void *argument, char **message);
/* The cause and the remedy, from sqlite3_malloc(); NULL when out of memory. */
char *error_message(const SmoteError *error);
/* Whether an error comes from the moment, as a lock or an interrupt does, and not from the SQL. */
bool call_error_may_pass(const Call *call, const SmoteError *error);

/* Fails with the connection's latest error. */
_Noreturn void call_fail(Call *call, int code);

/* Fails because the connection's authorizer answered SQLITE_IGNORE for `what`. */
_Noreturn void call_fail_ignored(Call *call, const char *what);

/* From sqlite3_malloc(). */
char *call_copy(Call *call, const char *text);
/* Appends by the rules of sqlite3_mprintf(), whose %w and %Q quote names and text. */
void append_sql(SmoteText *sql, const char *format, ...);
/* `text` is from sqlite3_malloc(), and NULL if that failed. */
void append_and_free(SmoteText *sql, char *text);

sqlite3_stmt *call_prepare(Call *call, const char *format, ...);

/*
 * An empty database in memory, which lasts as long as the call, and so do its statements. What runs
 * there can reach none of the application's tables or functions.
 */
sqlite3 *call_private_db(Call *call);
/* NULL if SQLite refuses the statement. */
sqlite3_stmt *call_prepare_private(Call *call, const char *sql);

/* The value's bytes must last while the statement runs. */
void call_bind(Call *call, sqlite3_stmt *statement, int parameter, SmoteValue value);
/* Under PRAGMA count_changes, even a statement that writes returns a row. */
int step_to_end(sqlite3_stmt *statement);
/* Runs a statement that writes, resets it, and returns the number of rows that it changed. */
int64_t call_write(Call *call, sqlite3_stmt *statement);
/* Returns whether there is a row. */
bool call_step(Call *call, sqlite3_stmt *statement);
void call_finalize(Call *call, sqlite3_stmt *statement);
/* Borrowed until the next step; "" for NULL. */
const char *call_column_text(Call *call, sqlite3_stmt *statement, int column);
int64_t call_read_pragma(Call *call, const char *schema, const char *name);

/* Columns of PRAGMA function_list. */
enum {
    FUNCTION_LIST_NAME = 0,
    FUNCTION_LIST_FLAGS = 5
};

/* json.c */
SmoteJsonShape json_read(SmoteJob *job, const char *json, SmoteJsonVisitor *visit, void *context);

/* spill.c */
void spill_obey_temp_store(Call *call);
extern const SmoteSpill SPILL;
void spill_close(Call *call);

#endif
