/*
 * Rows reach us as the arguments of an aggregate function, which is twice as fast as stepping a
 * statement and fetching its columns. A wide row arrives in several calls. The last column comes
 * first, so that SQLite parses a record's header in one go.
 */
#include "source.h"
#include "values.h"

#define FEED_FUNCTION "smote_internal_feed"

enum {
    MOST_VALUES_PER_CALL = 100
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

static void take_values(SmoteJob *job, void *argument)
{
    Feed *feed = argument;
    Source *source = feed->source;
    size_t count = feed->argument_count, first = feed->width - feed->filled - count;
    sqlite3_value **last = feed->arguments + count - 1;
    SmoteValue *values = feed->scan->row + first;
    for (size_t i = 0; i < count; i++)
        values[i] = value_from_sqlite(source->call, *(last - i));
    for (size_t i = 0; i < count && !source->is_table; i++) {
        Declaration *declaration = &source->declarations[first + i];
        declaration->would_convert |=
            affinity_converts(source->call, declaration->affinity, values[i], *(last - i));
    }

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

/* Columns are qualified, since a bare name in double quotes that matches none becomes a string. */
static const char *scan_query(const Source *source, size_t width)
{
    int allowed = sqlite3_limit(source->call->connection->db, SQLITE_LIMIT_FUNCTION_ARG, -1);
    size_t values_per_call = (size_t)SMOTE_MAX(1, SMOTE_MIN(allowed - 1, MOST_VALUES_PER_CALL));
    SmoteText sql = smote_text(source->call->job);
    smote_append(&sql, "SELECT ");
    for (size_t i = 0; i < width; i++) {
        size_t column = width - 1 - i;
        if (i % values_per_call == 0)
            append_sql(&sql, "%s" FEED_FUNCTION "(?1", i ? "), " : "");
        append_sql(&sql, ", \"%w\".\"%w\"", source->name.table,
                   column < source->base.column_count ? source->base.columns[column].name
                                                      : source->rowid);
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
    size_t width = base->column_count + base->has_rowid;
    Feed feed = {.source = source,
                 .scan = scan,
                 .width = width,
                 .copies = SMOTE_NEW(call->job, char *, width)};
    sqlite3_stmt *query = call_prepare(call, "%s", scan_query(source, width));
    sqlite3_bind_pointer(query, 1, &feed, FEED_FUNCTION, NULL);
    int code = sqlite3_step(query);
    if (feed.failed)
        smote_reraise(call->job);
    if (code != SQLITE_ROW)
        call_fail(call, code);
    call_finalize(call, query);
    call_finalize(call, source->entry);
    source->entry = NULL;
}
