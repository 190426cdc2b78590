/*
 * Rows reach us as the arguments of an aggregate function, which is much faster than stepping a
 * statement and fetching its columns:
 *
 *     SELECT smote_internal_feed(?1, 100, c149, ..., c100),
 *            smote_internal_feed(?1, 0, c99, ..., c0)
 *
 * A wide row arrives in several calls, each of which says where its values start. That also keeps
 * any two from being identical, which SQLite would compute only once. The last column comes first,
 * so that SQLite parses a record's header in one go.
 */
#include "source.h"
#include "values.h"

#define FEED_FUNCTION "smote_internal_feed"

enum {
    LEADING_ARGUMENTS = 2,
    MOST_VALUES_PER_CALL = 100
};

typedef struct Feed {
    Source *source;
    SmoteScan *scan;
    size_t width, filled;
    char **copies; /* of text that must outlast the call that brought it */
    bool failed;
} Feed;

/* What one of the query's calls brings for each row. */
typedef struct Chunk {
    Feed *feed;
    size_t first, count;
    sqlite3_value **last_value;
} Chunk;

static void complete_row(Feed *feed)
{
    Source *source = feed->source;
    while (source->columns_with_values < source->base.column_count &&
           feed->scan->row[source->columns_with_values].type != SMOTE_NULL)
        source->columns_with_values++;
    feed->filled = 0;
    feed->scan->accept(feed->scan);
}

static void take_chunk(SmoteJob *job, void *argument)
{
    const Chunk *chunk = argument;
    Feed *feed = chunk->feed;
    Source *source = feed->source;
    size_t count = chunk->count, first = chunk->first;
    sqlite3_value **last = chunk->last_value;
    SmoteValue *values = feed->scan->row + first;
    for (size_t i = 0; i < count; i++)
        values[i] = value_from_sqlite(source->call, *(last - i));
    for (size_t i = 0; i < count && !source->is_table; i++) {
        Declaration *declaration = &source->declarations[first + i];
        declaration->would_convert |= affinity_converts(declaration->affinity, values[i]);
    }

    feed->filled += count;
    if (feed->filled == feed->width) {
        complete_row(feed);
        return;
    }
    for (size_t i = 0; i < count; i++)
        if (smote_has_bytes(values[i]))
            values[i].bytes = memcpy(SMOTE_RESERVE(job, feed->copies[first + i], values[i].size),
                                     values[i].bytes, values[i].size);
}

static void feed_step(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    Chunk *chunk = sqlite3_aggregate_context(context, sizeof *chunk);
    if (!chunk) {
        sqlite3_result_error_nomem(context);
        return;
    }
    if (!chunk->feed && count > LEADING_ARGUMENTS)
        *chunk = (Chunk){.feed = sqlite3_value_pointer(arguments[0], FEED_FUNCTION),
                         .first = (size_t)sqlite3_value_int(arguments[1]),
                         .count = (size_t)count - LEADING_ARGUMENTS};
    Feed *feed = chunk->feed;
    if (feed) {
        chunk->last_value = arguments + count - 1;
        feed->failed = smote_try(feed->source->call->job, take_chunk, chunk) != NULL;
    }
    if (!feed || feed->failed)
        sqlite3_result_error(context, FEED_FUNCTION " is for the extension's own use", -1);
}

static void feed_final(sqlite3_context *context)
{
    sqlite3_result_int(context, true);
}

int scan_register(Connection *connection)
{
    return sqlite3_create_function(connection->db, FEED_FUNCTION, -1,
                                   SQLITE_UTF8 | SQLITE_DIRECTONLY, NULL, NULL, feed_step,
                                   feed_final);
}

/* We let an index serve a filter if the rows have rowids to sort by. Even with no index, SQLite may
 * look up the arms of an OR one after the other. */
static bool filter_may_reorder(const Source *source)
{
    if (!source->filter || !source->is_table)
        return false;
    Token token = token_first(source->filter);
    while (token.kind != TOKEN_END && !token_is(token, "or"))
        token = token_first(token.end);
    return (source->has_index && source->rowid) || token.kind != TOKEN_END;
}

void source_append_from(const Source *source, SmoteText *sql)
{
    TableName name = source->name;
    const char *rowid = source->rowid;
    bool reorders = filter_may_reorder(source);
    int most_columns = sqlite3_limit(source->call->connection->db, SQLITE_LIMIT_COLUMN, -1);
    if (reorders && rowid && source->base.column_count < (size_t)most_columns) {
        append_sql(sql, " FROM (SELECT *, %s AS %s FROM \"%w\".\"%w\"", rowid, rowid, name.schema,
                   name.table);
        append_sql(sql, " WHERE (\n%s\n) ORDER BY %s) AS \"%w\"", source->filter, rowid,
                   name.table);
        return;
    }
    append_sql(sql, " FROM \"%w\".\"%w\"", name.schema, name.table);
    /* A WITHOUT ROWID table ignores NOT INDEXED. */
    if (source->key_index)
        append_sql(sql, " INDEXED BY \"%w\"", source->key_index);
    else if (source->is_table)
        smote_append(sql, " NOT INDEXED");
    /* With no rowid to sort by, a CASE hides the filter from the planner. */
    if (source->filter)
        append_sql(sql, reorders ? " WHERE CASE WHEN (\n%s\n) THEN 1 END" : " WHERE (\n%s\n)",
                   source->filter);
}

/* Columns are qualified, since a bare name in double quotes that matches none becomes a string. */
static const char *scan_query(const Source *source, size_t width)
{
    int allowed = sqlite3_limit(source->call->connection->db, SQLITE_LIMIT_FUNCTION_ARG, -1);
    size_t values_per_call =
        (size_t)SMOTE_MAX(1, SMOTE_MIN(allowed - LEADING_ARGUMENTS, MOST_VALUES_PER_CALL));
    SmoteText sql = smote_text(source->call->job);
    smote_append(&sql, "SELECT ");
    for (size_t column = width; column-- > 0;) {
        size_t first = column - column % values_per_call;
        if (column + 1 == width || column + 1 == first + values_per_call)
            append_sql(&sql, FEED_FUNCTION "(?1, %d", (int)first);
        append_sql(&sql, ", \"%w\".\"%w\"", source->name.table,
                   column < source->base.column_count ? source->base.columns[column].name
                                                      : source->rowid);
        if (column == first)
            smote_append(&sql, first ? "), " : ")");
    }
    source_append_from(source, &sql);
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
    if (code != SQLITE_ROW && code != SQLITE_DONE)
        call_fail(call, code);
    if (code == SQLITE_DONE || !sqlite3_column_int(query, 0))
        call_fail_ignored(call, FEED_FUNCTION);
    call_finalize(call, query);
    call_finalize(call, source->entry);
    source->entry = NULL;
}
