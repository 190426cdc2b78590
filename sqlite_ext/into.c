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

static void check_target(SmoteJob *job, SmoteTarget *target)
{
    Call *call = call_of(job);
    const char *text = target->name;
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

static const char *target_sql(SmoteJob *job, const SmoteTarget *target)
{
    TableName name = parse_table_name(job, target->name);
    SmoteText sql = smote_text(job);
    append_sql(&sql, "\"%w\".\"%w\"", schema_of_target(name), name.table);
    return sql.bytes;
}

static const char *create_statement(const SmoteTarget *target)
{
    const Source *source = (const Source *)target->source;
    size_t width = source->base.column_count;
    SmoteText sql = smote_text(source->call->job);
    append_sql(&sql, "CREATE TABLE %s (", target_sql(sql.job, target));
    for (size_t i = 0; i < width + target->extra_field_count; i++) {
        smote_append(&sql, i ? ",\n  " : "\n  ");
        if (i < width) {
            source_declare_column(source, i, !source->declarations[i].would_convert, &sql);
        } else {
            const SmoteField *field = &target->extra_fields[i - width];
            bool any = field->type == SMOTE_GIVES_CELL && source->strict;
            append_sql(&sql, "%s %s", field->name, any ? "ANY" : field_type_name(field->type));
        }
        if (target->comments[i])
            append_sql(&sql, " /* %s */", target->comments[i]);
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

/* SQLite copies records between like tables without decoding them. */
static int64_t copy_source(SmoteJob *job, const SmoteTarget *target)
{
    Call *call = call_of(job);
    const Source *source = (const Source *)target->source;
    if (source_data_version(source) != source->data_version)
        return SMOTE_SOURCE_CHANGED;
    run(call, call_prepare(call, "INSERT INTO %s SELECT * FROM \"%w\".\"%w\" NOT INDEXED",
                           target_sql(job, target), source->name.schema, source->name.table));
    return sqlite3_changes64(call->connection->db);
}

static void prepare(Transaction *transaction, const SmoteTarget *target)
{
    Call *call = transaction->call;
    transaction->outermost = sqlite3_get_autocommit(call->connection->db);
    transaction->reader = call_prepare(call, "SELECT count(*) FROM temp.sqlite_master");
    transaction->savepoint = call_prepare(call, "SAVEPOINT smote_into");
    transaction->create = call_prepare(call, "%s", create_statement(target));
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

static void open_target(SmoteJob *job, const SmoteTarget *target)
{
    Transaction *transaction = call_of(job)->transaction;
    prepare(transaction, target);
    begin(transaction);
    call_step(transaction->call, transaction->create);
}

static int64_t write_rows(SmoteJob *job, const SmoteTarget *target, SmoteResult *rows)
{
    Call *call = call_of(job);
    /* A source that changed has been read a second time since the target was made. */
    if (strcmp(create_statement(target), sqlite3_sql(call->transaction->create)) != 0)
        smote_fail(job, SMOTE_BAD_DATA,
                   "the source's columns changed during the call" SMOTE_REMEDY
                   "Run the query again.");
    int64_t count =
        row_pipe_insert(call, rows, smote_target_width(target), target_sql(job, target));
    call_step(call, call->transaction->release);
    return count;
}

const SmoteWriter INTO_WRITER = {check_target, open_target, copy_source, write_rows,
                                 .copy_is_quicker = true};

static void sample_and_write(SmoteJob *job, void *argument)
{
    Transaction *transaction = argument;
    SmoteResult *count = smote_run(job, transaction->arguments, SMOTE_FORM_FIELDS);
    transaction->rows = count->next(count)->integer;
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

    if (smote_try(call->job, sample_and_write, transaction)) {
        abandon(transaction);
        smote_reraise(call->job);
    }
    return transaction->rows;
}
