#include "call.h"

#include <stdarg.h>

#include "into.h"
#include "source.h"

static const double SECONDS_BETWEEN_REPORTS = 2;

static void log_progress(Call *call, const SmoteProgress *progress)
{
    if (progress->seconds < call->next_progress_report)
        return;
    call->next_progress_report = progress->seconds + SECONDS_BETWEEN_REPORTS;
    char text[SMOTE_PROGRESS_CAPACITY];
    sqlite3_log(SQLITE_NOTICE, "%s", smote_progress_text(progress, text));
}

/* Before 3.41 only running a statement reveals an interrupt. It also feeds a progress handler. */
static bool poll_connection(SmoteJob *job, const SmoteProgress *progress)
{
    Call *call = call_of(job);
    log_progress(call, progress);
    int code = SQLITE_OK;
    if (!call->interrupt_probe)
        code =
            sqlite3_prepare_v2(call->connection->db, "SELECT 1", -1, &call->interrupt_probe, NULL);
    if (code == SQLITE_OK)
        code = sqlite3_step(call->interrupt_probe);
    sqlite3_reset(call->interrupt_probe);
    return code == SQLITE_INTERRUPT;
}

static void log_notice(SmoteJob *job, const char *message)
{
    sqlite3_log(SQLITE_NOTICE, "smote: %s", message);
}

Call *call_new(Connection *connection)
{
    Call *call = sqlite3_malloc(sizeof *call);
    if (!call)
        return NULL;
    *call = (Call){.host = {.open_source = source_open,
                            .writer = &INTO_WRITER,
                            .read_json = json_read,
                            .spill = &SPILL},
                   .connection = connection,
                   .next_progress_report = SECONDS_BETWEEN_REPORTS};
    call->job = smote_job_new(&(SmoteRuntime){.threads = connection->threads,
                                              .memory_limit = connection->memory_limit,
                                              .memory_in_use = &connection->memory_in_use,
                                              .poll = poll_connection,
                                              .notice = log_notice},
                              call);
    if (call->job)
        return call;
    sqlite3_free(call);
    return NULL;
}

void call_free(Call *call)
{
    if (!call)
        return;
    spill_close(call);
    for (sqlite3_stmt *left;
         call->private_db && (left = sqlite3_next_stmt(call->private_db, NULL));)
        sqlite3_finalize(left);
    sqlite3_close(call->private_db);
    smote_job_free(call->job);
    sqlite3_free(call);
}

char *error_message(const SmoteError *error)
{
    return error->remedy ? sqlite3_mprintf("%s. %s", error->message, error->remedy)
                         : sqlite3_mprintf("%s", error->message);
}

static void finalize_all(Call *call)
{
    while (call->statement_count > 0)
        sqlite3_finalize(call->statements[--call->statement_count]);
    sqlite3_finalize(call->interrupt_probe);
    call->interrupt_probe = call->comparison = NULL;
}

int call_try(Call *call, void (*body)(SmoteJob *, void *), void *argument, char **message)
{
    call->connection->nesting++;
    const SmoteError *error = smote_try(call->job, body, argument);
    call->connection->nesting--;
    if (call->statement_count > 0 || call->interrupt_probe)
        finalize_all(call);
    if (!error)
        return SQLITE_OK;
    sqlite3_free(*message);
    *message = error_message(error);
    switch (error->status) {
    case SMOTE_NO_MEMORY:
        return SQLITE_NOMEM;
    case SMOTE_INTERRUPTED:
        return SQLITE_INTERRUPT;
    case SMOTE_HOST_ERROR:
        return call->host_error_code ? call->host_error_code : SQLITE_ERROR;
    default:
        return *message ? SQLITE_ERROR : SQLITE_NOMEM;
    }
}

bool call_error_may_pass(const Call *call, const SmoteError *error)
{
    if (error->status != SMOTE_HOST_ERROR)
        return error->status == SMOTE_NO_MEMORY || error->status == SMOTE_INTERRUPTED;
    /* A virtual table that refers to itself gives SQLITE_LOCKED; a real lock, an extended code. */
    return (call->host_error_code & 0xFF) != SQLITE_ERROR && call->host_error_code != SQLITE_LOCKED;
}

static _Noreturn void fail_on(Call *call, sqlite3 *db, int code)
{
    bool connection_knows = (sqlite3_errcode(db) & 0xFF) == (code & 0xFF);
    call->host_error_code = connection_knows ? sqlite3_extended_errcode(db) : code;
    smote_fail(call->job, SMOTE_HOST_ERROR, "%s",
               connection_knows ? sqlite3_errmsg(db) : sqlite3_errstr(code));
}

void call_fail(Call *call, int code)
{
    fail_on(call, call->connection->db, code);
}

void call_fail_ignored(Call *call, const char *what)
{
    call->host_error_code = SQLITE_AUTH;
    smote_fail(call->job, SMOTE_HOST_ERROR,
               "the connection's authorizer ignores %s" SMOTE_REMEDY "Have it allow that.", what);
}

char *call_copy(Call *call, const char *text)
{
    char *copy = sqlite3_mprintf("%s", text);
    if (!copy)
        call_fail(call, SQLITE_NOMEM);
    return copy;
}

typedef struct Appending {
    SmoteText *sql;
    const char *text;
} Appending;

static void append_text(SmoteJob *job, void *argument)
{
    const Appending *appending = argument;
    if (!appending->text)
        call_fail(call_of(job), SQLITE_NOMEM);
    smote_append(appending->sql, appending->text);
}

void append_and_free(SmoteText *sql, char *text)
{
    const SmoteError *error = smote_try(sql->job, append_text, &(Appending){sql, text});
    sqlite3_free(text);
    if (error)
        smote_reraise(sql->job);
}

void append_sql(SmoteText *sql, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    append_and_free(sql, text);
}

sqlite3_stmt *call_prepare(Call *call, const char *format, ...)
{
    if (call->statement_count == SMOTE_COUNT_OF(call->statements))
        call_fail(call, SQLITE_INTERNAL);
    va_list arguments;
    va_start(arguments, format);
    char *sql = sqlite3_vmprintf(format, arguments);
    va_end(arguments);

    sqlite3_stmt *statement = NULL;
    int code =
        sql ? sqlite3_prepare_v2(call->connection->db, sql, -1, &statement, NULL) : SQLITE_NOMEM;
    sqlite3_free(sql);
    if (code != SQLITE_OK)
        call_fail(call, code);
    return call->statements[call->statement_count++] = statement;
}

sqlite3 *call_private_db(Call *call)
{
    if (call->private_db)
        return call->private_db;
    int code = sqlite3_open_v2(
        ":memory:", &call->private_db,
        SQLITE_OPEN_READWRITE | SQLITE_OPEN_PRIVATECACHE | SQLITE_OPEN_NOMUTEX, NULL);
    if (code != SQLITE_OK)
        fail_on(call, call->private_db, code);
    return call->private_db;
}

sqlite3_stmt *call_prepare_private(Call *call, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    int code = sqlite3_prepare_v2(call_private_db(call), sql, -1, &statement, NULL);
    if (code != SQLITE_OK && code != SQLITE_ERROR)
        fail_on(call, call->private_db, code);
    return statement;
}

static int bind(sqlite3_stmt *statement, int parameter, SmoteValue value)
{
    switch (value.type) {
    case SMOTE_REAL:
        return sqlite3_bind_double(statement, parameter, value.real);
    case SMOTE_INTEGER:
        return sqlite3_bind_int64(statement, parameter, value.integer);
    case SMOTE_NULL:
        return sqlite3_bind_null(statement, parameter);
    case SMOTE_TEXT:
        return sqlite3_bind_text64(statement, parameter, value.bytes, value.size, SQLITE_STATIC,
                                   SQLITE_UTF8);
    default:
        return sqlite3_bind_blob64(statement, parameter, value.bytes, value.size, SQLITE_STATIC);
    }
}

void call_bind(Call *call, sqlite3_stmt *statement, int parameter, SmoteValue value)
{
    int code = bind(statement, parameter, value);
    if (code != SQLITE_OK)
        fail_on(call, sqlite3_db_handle(statement), code);
}

int step_to_end(sqlite3_stmt *statement)
{
    int code = SQLITE_ROW;
    while (code == SQLITE_ROW)
        code = sqlite3_step(statement);
    return code;
}

int64_t call_write(Call *call, sqlite3_stmt *statement)
{
    while (call_step(call, statement))
        continue;
    sqlite3_reset(statement);
    return sqlite3_changes64(sqlite3_db_handle(statement));
}

bool call_step(Call *call, sqlite3_stmt *statement)
{
    int code = sqlite3_step(statement);
    if (code != SQLITE_ROW && code != SQLITE_DONE)
        fail_on(call, sqlite3_db_handle(statement), code);
    return code == SQLITE_ROW;
}

void call_finalize(Call *call, sqlite3_stmt *statement)
{
    for (size_t i = 0; i < call->statement_count; i++)
        if (call->statements[i] == statement)
            call->statements[i] = call->statements[--call->statement_count];
    sqlite3_finalize(statement);
}

const char *call_column_text(Call *call, sqlite3_stmt *statement, int column)
{
    if (sqlite3_column_type(statement, column) == SQLITE_NULL)
        return "";
    const char *text = (const char *)sqlite3_column_text(statement, column);
    if (!text)
        call_fail(call, SQLITE_NOMEM);
    return text;
}

int64_t call_read_pragma(Call *call, const char *schema, const char *name)
{
    sqlite3_stmt *pragma = call_prepare(call, "PRAGMA \"%w\".%s", schema, name);
    call_step(call, pragma);
    int64_t value = sqlite3_column_int64(pragma, 0);
    call_finalize(call, pragma);
    return value;
}
