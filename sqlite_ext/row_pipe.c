/*
 * Inserts a result with one statement, which is far quicker than one for each row:
 *
 *     INSERT INTO target SELECT smote_internal_cell(0), ... FROM smote_internal_rows
 *
 * A virtual table has a fixed width, so this one only moves from row to row, and a function fetches
 * the values.
 */
#include "row_pipe.h"

#include "schema.h"
#include "values.h"

#define ROWS_TABLE "smote_internal_rows"
#define CELL_FUNCTION "smote_internal_cell"

/* One INSERT takes a run of rows that are all original or all synthetic. */
typedef struct RowPipe {
    Call *call;
    SmoteResult *rows;
    const SmoteValue *row; /* NULL after the last */
    size_t width;          /* as far as the INSERT reads it */
    bool synthetic_run, fetched, failed;
} RowPipe;

/* What the planner says of the constraint that probe_collation() puts on the table. */
typedef struct CollationProbe {
    char *name; /* from sqlite3_malloc() */
    bool answered;
} CollationProbe;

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
    CollationProbe *probe = ((RowsTable *)table)->connection->collation_probe;
    if (probe && !probe->answered && plan->nConstraint > 0)
        *probe = (CollationProbe){sqlite3_mprintf("%s", sqlite3_vtab_collation(plan, 0)), true};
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

static RowPipe *pipe_of(const sqlite3_vtab_cursor *cursor)
{
    return ((RowsTable *)cursor->pVtab)->connection->row_pipe;
}

static bool run_continues(const RowPipe *pipe)
{
    return pipe && pipe->row && pipe->rows->synthetic == pipe->synthetic_run;
}

static void advance(SmoteJob *job, void *argument)
{
    RowPipe *pipe = argument;
    pipe->row = pipe->rows->next(pipe->rows);
}

static int rows_next(sqlite3_vtab_cursor *cursor)
{
    RowPipe *pipe = pipe_of(cursor);
    const SmoteError *error = smote_try(pipe->call->job, advance, pipe);
    if (!error)
        return SQLITE_OK;
    pipe->failed = true;
    return error->status == SMOTE_INTERRUPTED ? SQLITE_INTERRUPT : SQLITE_ERROR;
}

static int rows_filter(sqlite3_vtab_cursor *cursor, int plan, const char *plan_text, int count,
                       sqlite3_value **arguments)
{
    return SQLITE_OK;
}

static int rows_eof(sqlite3_vtab_cursor *cursor)
{
    return !run_continues(pipe_of(cursor));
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
    RowPipe *pipe = ((Connection *)sqlite3_user_data(context))->row_pipe;
    uint64_t place = (uint64_t)sqlite3_value_int64(arguments[0]);
    if (!pipe || !pipe->row || place >= pipe->width) {
        sqlite3_result_error(context, CELL_FUNCTION " is for the extension's own use", -1);
        return;
    }
    pipe->fetched = true;
    value_to_sqlite(context, &pipe->row[place], SQLITE_STATIC);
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

static int64_t insert_run(RowPipe *pipe, sqlite3_stmt *insert, const InsertColumns *columns)
{
    Call *call = pipe->call;
    pipe->width = columns->places[columns->count - 1] + 1;
    pipe->fetched = false;
    call->connection->row_pipe = pipe;
    int code = step_to_end(insert);
    call->connection->row_pipe = NULL;
    if (pipe->failed)
        smote_reraise(call->job);
    if (code != SQLITE_DONE)
        call_fail(call, code);
    if (!pipe->fetched)
        call_fail_ignored(call, "an INSERT of " CELL_FUNCTION);
    sqlite3_reset(insert);
    return sqlite3_changes64(call->connection->db);
}

/* A table or view of the same name would be read in place of ours. */
static void check_name_is_ours(Call *call)
{
    if (schema_has_name(call, &(TableName){NULL, ROWS_TABLE}))
        smote_fail(call->job, SMOTE_BAD_DATA,
                   "a table named " ROWS_TABLE " hides the extension's own" SMOTE_REMEDY
                   "Rename it.");
}

static sqlite3_stmt *prepare_insert(Call *call, TableName table, const InsertColumns *columns)
{
    SmoteText values = smote_text(call->job);
    for (size_t i = 0; i < columns->count; i++)
        append_sql(&values, "%s" CELL_FUNCTION "(%d)", i ? ", " : "", (int)columns->places[i]);
    return call_prepare(call, "INSERT %sINTO \"%w\".\"%w\" (%s) SELECT %s FROM " ROWS_TABLE,
                        columns->aborts_on_conflict ? "OR ABORT " : "", table.schema, table.table,
                        columns->names.bytes, values.bytes);
}

int64_t insert_rows(Call *call, TableName table, const InsertColumns columns[2], SmoteResult *rows)
{
    check_name_is_ours(call);
    sqlite3_stmt *inserts[2] = {0};
    RowPipe pipe = {.call = call, .rows = rows, .row = rows->next(rows)};
    int64_t count = 0;
    while (pipe.row) {
        bool synthetic = pipe.synthetic_run = rows->synthetic;
        if (!inserts[synthetic])
            inserts[synthetic] = prepare_insert(call, table, &columns[synthetic]);
        count += insert_run(&pipe, inserts[synthetic], &columns[synthetic]);
    }
    return count;
}

/* The LIMIT keeps SQLite from moving the comparison into each arm of a compound view. */
const char *probe_collation(Call *call, TableName view, const char *column)
{
    check_name_is_ours(call);
    SmoteText sql = smote_text(call->job);
    append_sql(&sql,
               "SELECT 1 FROM (SELECT source.\"%w\" AS value FROM \"%w\".\"%w\" AS source LIMIT 1) "
               "CROSS JOIN " ROWS_TABLE " AS probe WHERE value < probe.unused",
               column, view.schema, view.table);
    CollationProbe probe = {0};
    sqlite3_stmt *trial = NULL;
    call->connection->collation_probe = &probe;
    int code = sqlite3_prepare_v2(call->connection->db, sql.bytes, -1, &trial, NULL);
    call->connection->collation_probe = NULL;
    sqlite3_finalize(trial);

    sql.size = 0;
    if (probe.answered)
        append_and_free(&sql, probe.name);
    if (code != SQLITE_OK)
        call_fail(call, code);
    if (!probe.answered)
        call_fail_ignored(call, "a read of the label or of " ROWS_TABLE);
    return sql.bytes;
}
