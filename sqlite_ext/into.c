#include "into.h"

#include "source.h"
#include "values.h"

typedef struct Transaction {
    Call *call;
    const SmoteArguments *arguments;
    /* Prepared beforehand, since nothing can be after an interrupt or without memory. */
    sqlite3_stmt *reader, *savepoint, *create, *release, *undo, *spare_writer;
    bool outermost, begun;
    int64_t rows;
} Transaction;

static const char *schema_of_target(TableName name)
{
    return name.schema ? name.schema : "main";
}

void into_check_target(SmoteJob *job, const char *text)
{
    Call *call = call_of(job);
    if (call->transaction->begun)
        return; /* we are in sample_again(), and have made it */
    const char *quoted = smote_quote(job, text, strlen(text));
    if (call->connection->nesting > 1)
        smote_fail(job, SMOTE_BAD_ARGUMENT,
                   "smote_into cannot run inside a filter or a source" SMOTE_REMEDY
                   "Write %s with a statement of its own.",
                   quoted);
    TableName name = parse_table_name(job, text);
    if (!*name.table || (name.schema && sqlite3_txn_state(call->connection->db, name.schema) < 0))
        smote_fail(job, SMOTE_BAD_ARGUMENT,
                   "target %s is not the name of a table in an open database" SMOTE_REMEDY
                   "Write it as table or schema.table; a name with a dot needs double quotes.",
                   quoted);
    if (source_name_is_taken(call, name))
        smote_fail(job, SMOTE_BAD_ARGUMENT,
                   "target %s already exists" SMOTE_REMEDY "Drop it first, or choose another name.",
                   quoted);
    if (sqlite3_db_readonly(call->connection->db, schema_of_target(name)) == 1)
        smote_fail(job, SMOTE_BAD_ARGUMENT,
                   "target %s is in a read-only database" SMOTE_REMEDY
                   "Write to temp instead, as in 'temp.balanced', or attach another file.",
                   quoted);
}

static const char *target_sql(SmoteJob *job, const SmoteResult *result)
{
    TableName name = parse_table_name(job, result->target);
    SmoteText sql = smote_text(job);
    append_sql(&sql, "\"%w\".\"%w\"", schema_of_target(name), name.table);
    return sql.bytes;
}

static const char *create_statement(const SmoteResult *result)
{
    const Source *source = (const Source *)result->source;
    size_t width = source->base.column_count;
    SmoteText sql = smote_text(source->call->job);
    append_sql(&sql, "CREATE TABLE %s (", target_sql(sql.job, result));
    for (size_t i = 0; i < width + result->extra_field_count; i++) {
        smote_append(&sql, i ? ",\n  " : "\n  ");
        if (i < width) {
            source_declare_column(source, i, !source->declarations[i].would_convert, &sql);
        } else {
            const SmoteField *field = &result->extra_fields[i - width];
            bool any = field->type == SMOTE_GIVES_CELL && source->strict;
            append_sql(&sql, "%s %s", field->name, any ? "ANY" : field_type_name(field->type));
        }
        if (result->comments[i])
            append_sql(&sql, " /* %s */", result->comments[i]);
    }
    /* Outside a STRICT table, the type ANY would turn '007' into 7. */
    smote_append(&sql, source->strict ? "\n) STRICT" : "\n)");
    return sql.bytes;
}

static void run(Call *call, sqlite3_stmt *statement)
{
    call_step(call, statement);
    call_finalize(call, statement);
}

/* For when the rows that we counted on copying have changed. Our lock now holds them still. */
static SmoteResult *sample_again(const Transaction *transaction)
{
    Call *call = transaction->call;
    call->host.start_writing = NULL;
    SmoteResult *result = smote_run(call->job, transaction->arguments, SMOTE_FORM_COLUMNS);
    if (strcmp(create_statement(result), sqlite3_sql(transaction->create)) != 0)
        smote_fail(call->job, SMOTE_BAD_DATA,
                   "the source's columns changed during the call" SMOTE_REMEDY
                   "Run the query again.");
    return result;
}

/* SQLite copies records between like tables without decoding them. */
static void copy_source_if_unchanged(Transaction *transaction, SmoteResult *result)
{
    Call *call = transaction->call;
    const Source *source = (const Source *)result->source;
    if (!result->plain_source_rows || !source->is_table ||
        source_data_version(source) != source->data_version)
        return;
    run(call, call_prepare(call, "INSERT INTO %s SELECT * FROM \"%w\".\"%w\" NOT INDEXED",
                           target_sql(call->job, result), source->name.schema, source->name.table));
    result->position = result->plain_source_rows;
    transaction->rows = sqlite3_changes64(call->connection->db);
}

static void prepare(Transaction *transaction, const SmoteResult *result)
{
    Call *call = transaction->call;
    transaction->outermost = sqlite3_get_autocommit(call->connection->db);
    transaction->reader = call_prepare(call, "SELECT count(*) FROM temp.sqlite_master");
    transaction->savepoint = call_prepare(call, "SAVEPOINT smote_into");
    transaction->create = call_prepare(call, "%s", create_statement(result));
    transaction->release = call_prepare(call, "RELEASE smote_into");
    transaction->undo =
        call_prepare(call, transaction->outermost ? "ROLLBACK" : "ROLLBACK TO smote_into");
    transaction->spare_writer = call_prepare(call, "BEGIN IMMEDIATE");
}

/*
 * Once out of memory, a connection runs nothing until our caller ends. But SQLite rolls back when a
 * reading statement is closed in that state, so we keep one open.
 */
static void begin(Transaction *transaction)
{
    Call *call = transaction->call;
    call_step(call, transaction->reader);
    int code = sqlite3_step(transaction->savepoint);
    if ((code & 0xFF) == SQLITE_BUSY)
        smote_fail(call->job, SMOTE_BAD_ARGUMENT,
                   "smote_into cannot run while another statement writes" SMOTE_REMEDY
                   "Call it from a SELECT of its own.");
    /* A progress handler can fail a statement that has done its work. */
    transaction->begun = code == SQLITE_DONE ||
                         (transaction->outermost && !sqlite3_get_autocommit(call->connection->db));
    if (code != SQLITE_DONE)
        call_fail(call, code);
}

static void start_writing(SmoteJob *job, void *result)
{
    Transaction *transaction = call_of(job)->transaction;
    prepare(transaction, result);
    begin(transaction);
    call_step(transaction->call, transaction->create);
    copy_source_if_unchanged(transaction, result);
}

static void sample_and_write(SmoteJob *job, void *argument)
{
    Transaction *transaction = argument;
    Call *call = transaction->call;
    SmoteResult *result = smote_run(job, transaction->arguments, SMOTE_FORM_COLUMNS);
    if (!transaction->begun)
        start_writing(job, result);
    if (result->must_copy && result->position == 0)
        result = sample_again(transaction);
    size_t width = result->source->column_count + result->extra_field_count;
    transaction->rows += row_pipe_insert(call, result, width, target_sql(job, result));
    call_step(call, transaction->release);
}

static bool succeeds(sqlite3_stmt *statement)
{
    sqlite3_reset(statement);
    return sqlite3_step(statement) == SQLITE_DONE;
}

/*
 * An interrupt, or a progress handler, stops ROLLBACK too. But SQLite itself rolls back when a
 * statement that writes is interrupted, so we offer it two: a change of schema can expire either.
 */
static void abandon(const Transaction *transaction)
{
    Call *call = transaction->call;
    sqlite3 *db = call->connection->db;
    for (size_t i = 0; i < call->statement_count; i++)
        if (call->statements[i] != transaction->reader)
            sqlite3_reset(call->statements[i]);
    if (!transaction->begun || sqlite3_get_autocommit(db))
        return;
    if (succeeds(transaction->undo)) {
        if (!transaction->outermost)
            succeeds(transaction->release);
    } else if (!sqlite3_get_autocommit(db)) {
        sqlite3_interrupt(db);
        succeeds(transaction->create);
        succeeds(transaction->spare_writer);
    }
}

int64_t into_run(Call *call, const SmoteArguments *arguments)
{
    Transaction *transaction = call->transaction = SMOTE_NEW(call->job, Transaction, 1);
    *transaction = (Transaction){.call = call, .arguments = arguments};
    call->host.start_writing = start_writing;
    if (smote_try(call->job, sample_and_write, transaction)) {
        abandon(transaction);
        smote_reraise(call->job);
    }
    return transaction->rows;
}
