#include "into.h"

#include "source.h"
#include "values.h"

typedef struct Transaction {
    Call *call;
    SmoteResult *result;
    const char *target_sql;
    /* Prepared beforehand, since nothing can be after an interrupt or without memory. */
    sqlite3_stmt *create, *undo, *release;
    bool outermost;
    int64_t rows;
} Transaction;

void into_check_target(SmoteJob *job, const char *text)
{
    Call *call = call_of(job);
    const char *quoted = smote_quote(job, text, strlen(text));
    if (call->connection->open_scans > 0)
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
    if (source_locate(call, &name))
        smote_fail(job, SMOTE_BAD_ARGUMENT,
                   "target %s already exists" SMOTE_REMEDY "Drop it first, or choose another name.",
                   quoted);
}

static const char *create_statement(const SmoteResult *result, const char *target_sql)
{
    const Source *source = (const Source *)result->source;
    size_t width = source->base.column_count;
    SmoteText sql = smote_text(source->call->job);
    append_sql(&sql, "CREATE TABLE %s (", target_sql);
    for (size_t i = 0; i < width + result->extra_field_count; i++) {
        smote_append(&sql, i ? ",\n  " : "\n  ");
        if (i < width && source->declarations[i].would_convert) {
            append_sql(&sql, "\"%w\"", source->base.columns[i].name);
        } else if (i < width) {
            source_declare_column(source, i, &sql);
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

/* SQLite copies records between like tables without decoding them. */
static void copy_source_if_unchanged(Transaction *transaction)
{
    Call *call = transaction->call;
    SmoteResult *result = transaction->result;
    const Source *source = (const Source *)result->source;
    if (!result->plain_source_rows || !source->is_table ||
        source_data_version(source) != source->data_version)
        return;
    run(call, call_prepare(call, "INSERT INTO %s SELECT * FROM \"%w\".\"%w\"",
                           transaction->target_sql, source->name.schema, source->name.table));
    result->position = result->plain_source_rows;
    transaction->rows = sqlite3_changes64(call->connection->db);
}

static void fill_and_commit(SmoteJob *job, void *argument)
{
    Transaction *transaction = argument;
    Call *call = transaction->call;
    SmoteResult *result = transaction->result;
    call_step(call, transaction->create);
    copy_source_if_unchanged(transaction);
    size_t width = result->source->column_count + result->extra_field_count;
    transaction->rows += row_pipe_insert(call, result, width, transaction->target_sql);
    call_step(call, transaction->release);
}

static bool succeeds(sqlite3_stmt *statement)
{
    sqlite3_reset(statement);
    return sqlite3_step(statement) == SQLITE_DONE;
}

/*
 * Once interrupted, a connection runs nothing, ROLLBACK included. But SQLite itself rolls back when
 * a statement that writes is interrupted, so we offer it one. A progress handler's interrupt does
 * not last, hence the further tries.
 */
static void abandon(const Transaction *transaction)
{
    enum {
        TRIES = 3
    };
    sqlite3 *db = transaction->call->connection->db;
    for (size_t i = 0; i < transaction->call->statement_count; i++)
        sqlite3_reset(transaction->call->statements[i]);
    for (int try = 0; try < TRIES && !sqlite3_get_autocommit(db); try++) {
        if (succeeds(transaction->undo) &&
            (transaction->outermost || succeeds(transaction->release)))
            return;
        if (!sqlite3_get_autocommit(db))
            succeeds(transaction->create);
    }
}

int64_t into_write(Call *call, SmoteResult *result)
{
    sqlite3 *db = call->connection->db;
    TableName name = parse_table_name(call->job, result->target);
    SmoteText target = smote_text(call->job);
    append_sql(&target, "\"%w\".\"%w\"", name.schema ? name.schema : "main", name.table);

    Transaction transaction = {.call = call,
                               .result = result,
                               .target_sql = target.bytes,
                               .outermost = sqlite3_get_autocommit(db)};
    transaction.create = call_prepare(call, "%s", create_statement(result, target.bytes));
    transaction.undo =
        call_prepare(call, transaction.outermost ? "ROLLBACK" : "ROLLBACK TO smote_into");
    transaction.release = call_prepare(call, "RELEASE smote_into");

    int code = sqlite3_step(call_prepare(call, "SAVEPOINT smote_into"));
    if (code == SQLITE_BUSY)
        smote_fail(call->job, SMOTE_BAD_ARGUMENT,
                   "smote_into cannot run while another statement writes" SMOTE_REMEDY
                   "Call it from a SELECT of its own.");
    if (code != SQLITE_DONE)
        call_fail(call, code);
    if (smote_try(call->job, fill_and_commit, &transaction)) {
        abandon(&transaction);
        smote_reraise(call->job);
    }
    return transaction.rows;
}
