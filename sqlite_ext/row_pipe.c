/*
 * Inserts a result with one statement, which is far quicker than one for each row:
 *
 *     INSERT INTO target SELECT smote_internal_cell(0), ... FROM smote_internal_rows
 *
 * A table cannot have a width that suits every result, so it only steps, and a function fetches.
 */
#include "into.h"
#include "values.h"

#define ROWS_TABLE "smote_internal_rows"
#define CELL_FUNCTION "smote_internal_cell"

typedef struct Writer {
    Call *call;
    SmoteResult *result;
    size_t width;
    const SmoteValue *row;
    bool finished, failed;
} Writer;

typedef struct RowsTable {
    sqlite3_vtab base;
    Connection *connection;
} RowsTable;

static int rows_connect(sqlite3 *db, void *connection, int count, const char *const *arguments,
                        sqlite3_vtab **table, char **message)
{
    int code = sqlite3_declare_vtab(db, "CREATE TABLE x(unused)");
    if (code != SQLITE_OK)
        return code;
    sqlite3_vtab_config(db, SQLITE_VTAB_DIRECTONLY);
    RowsTable *rows = sqlite3_malloc(sizeof *rows);
    if (!rows)
        return SQLITE_NOMEM;
    *rows = (RowsTable){.connection = connection};
    *table = &rows->base;
    return SQLITE_OK;
}

static int rows_disconnect(sqlite3_vtab *table)
{
    sqlite3_free(table);
    return SQLITE_OK;
}

static int rows_best_index(sqlite3_vtab *table, sqlite3_index_info *plan)
{
    return SQLITE_OK;
}

static int rows_open(sqlite3_vtab *table, sqlite3_vtab_cursor **cursor)
{
    *cursor = sqlite3_malloc(sizeof **cursor);
    return *cursor ? SQLITE_OK : SQLITE_NOMEM;
}

static int rows_close(sqlite3_vtab_cursor *cursor)
{
    sqlite3_free(cursor);
    return SQLITE_OK;
}

static Writer *writer_of(const sqlite3_vtab_cursor *cursor)
{
    return ((RowsTable *)cursor->pVtab)->connection->writer;
}

static void advance(SmoteJob *job, void *argument)
{
    Writer *writer = argument;
    writer->row = writer->result->next(writer->result);
    writer->finished = !writer->row;
}

static int rows_next(sqlite3_vtab_cursor *cursor)
{
    Writer *writer = writer_of(cursor);
    const SmoteError *error = writer ? smote_try(writer->call->job, advance, writer) : NULL;
    if (!error)
        return SQLITE_OK;
    writer->failed = true;
    return error->status == SMOTE_INTERRUPTED ? SQLITE_INTERRUPT : SQLITE_ERROR;
}

static int rows_filter(sqlite3_vtab_cursor *cursor, int plan, const char *plan_text, int count,
                       sqlite3_value **arguments)
{
    return rows_next(cursor);
}

static int rows_eof(sqlite3_vtab_cursor *cursor)
{
    const Writer *writer = writer_of(cursor);
    return !writer || writer->finished;
}

static int rows_column(sqlite3_vtab_cursor *cursor, sqlite3_context *context, int column)
{
    return SQLITE_OK;
}

static int rows_rowid(sqlite3_vtab_cursor *cursor, sqlite3_int64 *rowid)
{
    *rowid = 0;
    return SQLITE_OK;
}

static void fetch_cell(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    const Writer *writer = ((Connection *)sqlite3_user_data(context))->writer;
    uint64_t column = (uint64_t)sqlite3_value_int64(arguments[0]);
    if (writer && writer->row && column < writer->width)
        value_to_sqlite(context, &writer->row[column], SQLITE_STATIC);
    else
        sqlite3_result_error(context, CELL_FUNCTION " is for the extension's own use", -1);
}

int row_pipe_register(Connection *connection)
{
    static const sqlite3_module MODULE = {
        .xConnect = rows_connect,
        .xDisconnect = rows_disconnect,
        .xBestIndex = rows_best_index,
        .xOpen = rows_open,
        .xClose = rows_close,
        .xFilter = rows_filter,
        .xNext = rows_next,
        .xEof = rows_eof,
        .xColumn = rows_column,
        .xRowid = rows_rowid,
    };
    int code = sqlite3_create_module(connection->db, ROWS_TABLE, &MODULE, connection);
    if (code != SQLITE_OK)
        return code;
    return sqlite3_create_function(connection->db, CELL_FUNCTION, 1,
                                   SQLITE_UTF8 | SQLITE_DIRECTONLY, connection, fetch_cell, NULL,
                                   NULL);
}

int64_t row_pipe_insert(Call *call, SmoteResult *result, size_t width, const char *target_sql)
{
    SmoteText cells = smote_text(call->job);
    for (size_t i = 0; i < width; i++)
        smote_append_format(&cells, "%s" CELL_FUNCTION "(%zu)", i ? ", " : "", i);
    /* A database file may have a table of this name, but not in temp. */
    sqlite3_stmt *insert = call_prepare(call, "INSERT INTO %s SELECT %s FROM temp." ROWS_TABLE,
                                        target_sql, cells.bytes);

    Writer writer = {.call = call, .result = result, .width = width};
    call->connection->writer = &writer;
    int code = sqlite3_step(insert);
    call->connection->writer = NULL;
    if (writer.failed)
        smote_reraise(call->job);
    if (code != SQLITE_DONE)
        call_fail(call, code);
    if (!writer.finished)
        smote_fail(call->job, SMOTE_BAD_DATA,
                   "a table named " ROWS_TABLE " hides the extension's own" SMOTE_REMEDY
                   "Rename it.");
    return sqlite3_changes64(call->connection->db);
}
