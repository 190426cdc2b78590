/*
 * Rows reach us as the arguments of an aggregate function, which is twice as fast as stepping a
 * statement and fetching its columns. A wide row arrives in several calls.
 */
#include "source.h"
#include "values.h"

#define FEED_FUNCTION "smote_internal_feed"

enum {
    MAX_OPEN_SCANS = 16,
    VALUES_PER_CALL = 100
};

typedef struct Feed {
    Source *source;
    SmoteScan *scan;
    size_t width, filled;
    sqlite3_value **arguments;
    size_t argument_count;
    char **copies; /* of text that must outlast the call that brought it */
    bool failed;
} Feed;

/* A compound view can hold values that its column's declared type would convert in a copy. */
static void check_affinity(Call *call, Declaration *declaration, sqlite3_value *value)
{
    int type = sqlite3_value_type(value);
    bool converts =
        declaration->affinity == AFFINITY_TEXT && (type == SQLITE_INTEGER || type == SQLITE_FLOAT);
    if (declaration->affinity == AFFINITY_NUMERIC && type == SQLITE_TEXT) {
        sqlite3_value *copy = sqlite3_value_dup(value);
        if (!copy)
            call_fail(call, SQLITE_NOMEM);
        converts = sqlite3_value_numeric_type(copy) != SQLITE_TEXT;
        sqlite3_value_free(copy);
    }
    declaration->would_convert |= converts;
}

static void take_values(SmoteJob *job, void *argument)
{
    Feed *feed = argument;
    Source *source = feed->source;
    size_t first = feed->filled, count = feed->argument_count;
    SmoteValue *values = feed->scan->row + first;
    for (size_t i = 0; i < count; i++)
        values[i] = value_from_sqlite(source->call, feed->arguments[i]);
    for (size_t i = 0; i < count && !source->is_table; i++)
        check_affinity(source->call, &source->declarations[first + i], feed->arguments[i]);

    feed->filled += count;
    if (feed->filled == feed->width) {
        feed->filled = 0;
        feed->scan->accept(feed->scan);
        return;
    }
    for (size_t i = 0; i < count; i++)
        if (smote_has_bytes(values[i]))
            values[i].bytes = memcpy(SMOTE_RESERVE(job, feed->copies[first + i], values[i].size),
                                     values[i].bytes, values[i].size);
}

static void feed_step(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    Feed **known = sqlite3_aggregate_context(context, sizeof(void *));
    if (!known) {
        sqlite3_result_error_nomem(context);
        return;
    }
    if (!*known && count > 0)
        *known = sqlite3_value_pointer(arguments[0], FEED_FUNCTION);
    Feed *feed = *known;
    if (feed) {
        feed->arguments = arguments + 1;
        feed->argument_count = (size_t)count - 1;
        feed->failed = smote_try(feed->source->call->job, take_values, feed) != NULL;
    }
    if (!feed || feed->failed)
        sqlite3_result_error(context, FEED_FUNCTION " is for the extension's own use", -1);
}

static void feed_final(sqlite3_context *context)
{
    sqlite3_result_null(context);
}

int scan_register(Connection *connection)
{
    return sqlite3_create_function(connection->db, FEED_FUNCTION, -1,
                                   SQLITE_UTF8 | SQLITE_DIRECTONLY, NULL, NULL, feed_step,
                                   feed_final);
}

static void prepare_filter(SmoteJob *job, void *argument)
{
    const Source *source = argument;
    /* It must stay inside the brackets that we put around it. */
    int depth = 0;
    for (Token token = token_first(source->filter); token.kind != TOKEN_END;
         token = token_first(token.end)) {
        depth += token_is(token, "(") - token_is(token, ")");
        if (depth < 0 || token_is(token, ";"))
            smote_fail(job, SMOTE_BAD_ARGUMENT, "it goes on past a \"%c\"", *token.start);
    }
    sqlite3_stmt *trial =
        call_prepare(source->call, "SELECT 1 FROM \"%w\".\"%w\" WHERE (CASE WHEN\n%s\nTHEN 1 END)",
                     source->name.schema, source->name.table, source->filter);
    if (sqlite3_bind_parameter_count(trial) > 0)
        smote_fail(job, SMOTE_BAD_ARGUMENT, "it has a parameter");
    call_finalize(source->call, trial);
}

static void check_filter(Source *source)
{
    SmoteJob *job = source->call->job;
    const SmoteError *error = smote_try(job, prepare_filter, source);
    if (!error)
        return;
    if (error->status != SMOTE_BAD_ARGUMENT && source->call->host_error_code != SQLITE_ERROR)
        smote_reraise(job);
    smote_fail(job, SMOTE_BAD_ARGUMENT,
               "filter is not a valid condition: %s" SMOTE_REMEDY
               "Write one expression on the source's columns, such as 'part = ''train'''.",
               error->message);
}

/* Columns are qualified, since a bare name in double quotes that matches none becomes a string. */
static const char *scan_query(const Source *source, size_t width)
{
    SmoteText sql = smote_text(source->call->job);
    smote_append(&sql, "SELECT ");
    for (size_t i = 0; i < width; i++) {
        if (i % VALUES_PER_CALL == 0)
            append_sql(&sql, "%s" FEED_FUNCTION "(?1", i ? "), " : "");
        append_sql(&sql, ", \"%w\".\"%w\"", source->name.table,
                   i < source->base.column_count ? source->base.columns[i].name : source->rowid);
    }
    append_sql(&sql, ") FROM \"%w\".\"%w\"", source->name.schema, source->name.table);
    /* An index would reorder the rows, which is worth it only to filter those that have rowids. */
    if (source->is_table && !(source->filter && source->rowid))
        smote_append(&sql, " NOT INDEXED");
    if (source->filter)
        append_sql(&sql, " WHERE (\n%s\n)", source->filter);
    return sql.bytes;
}

void source_scan(SmoteSource *base, SmoteScan *scan)
{
    Source *source = (Source *)base;
    Call *call = source->call;
    Connection *connection = call->connection;
    if (connection->open_scans == MAX_OPEN_SCANS)
        smote_fail(call->job, SMOTE_OVER_LIMIT,
                   "source %s refers to itself, or is nested over %d deep" SMOTE_REMEDY
                   "Store the inner result with smote_into, and read that.",
                   smote_quote(call->job, base->name, strlen(base->name)), MAX_OPEN_SCANS);
    if (source->filter)
        check_filter(source);

    size_t width = base->column_count + base->has_rowid;
    Feed feed = {.source = source,
                 .scan = scan,
                 .width = width,
                 .copies = SMOTE_NEW(call->job, char *, width)};
    sqlite3_stmt *query = call_prepare(call, "%s", scan_query(source, width));
    sqlite3_bind_pointer(query, 1, &feed, FEED_FUNCTION, NULL);
    connection->open_scans++;
    int code = sqlite3_step(query);
    connection->open_scans--;
    if (feed.failed)
        smote_reraise(call->job);
    if (code != SQLITE_ROW)
        call_fail(call, code);
    call_finalize(call, query);
}
