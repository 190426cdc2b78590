#include "into.h"

#include "target.h"

typedef struct Transaction {
    Call *call;
    const SmoteArguments *arguments;
    Target target;
    /* Prepared beforehand, since nothing can be after an interrupt or without memory. */
    sqlite3_stmt *reader, *savepoint, *first_write, *release, *undo, *spare_writer;
    const char *definition; /* of the target, without comments */
    bool outermost, begun;
    int64_t rows;
} Transaction;

static void check_target(SmoteJob *job, SmoteTarget *request)
{
    Call *call = call_of(job);
    target_find(&call->transaction->target, call, request);
    call->connection->target = &call->transaction->target;
}

/*
 * Between like tables SQLite copies records undecoded, and so would copy the columns that an
 * authorizer hides. Those read as NULL, so where one may be hidden, a WHERE clause prevents that.
 */
static int64_t copy_source(SmoteJob *job, const SmoteTarget *request)
{
    Call *call = call_of(job);
    const Source *source = (const Source *)request->source;
    if (source_data_version(source) != source->data_version)
        return SMOTE_SOURCE_CHANGED;
    SmoteText from = smote_text(job);
    source_append_from(source, &from);
    TableName name = call->transaction->target.name;
    sqlite3_stmt *copy = call_prepare(
        call, "INSERT INTO \"%w\".\"%w\" SELECT *%s%s", name.schema, name.table, from.bytes,
        source->columns_with_values < source->base.column_count ? " WHERE 1" : "");
    return call_write(call, copy);
}

/* Creates or empties the target. Appending needs neither, and gives NULL. */
static sqlite3_stmt *prepare_first_write(const Target *target)
{
    if (!target->request->exists)
        return call_prepare(target->call, "%s", target_create_statement(target, true));
    if (target->request->if_exists == SMOTE_IF_EXISTS_APPEND)
        return NULL;
    return call_prepare(target->call, "DELETE FROM \"%w\".\"%w\"", target->name.schema,
                        target->name.table);
}

static void prepare(Transaction *transaction)
{
    Call *call = transaction->call;
    transaction->outermost = sqlite3_get_autocommit(call->connection->db);
    transaction->reader = call_prepare(call, "SELECT count(*) FROM temp.sqlite_master");
    transaction->savepoint = call_prepare(call, "SAVEPOINT smote_into");
    transaction->first_write = prepare_first_write(&transaction->target);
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

static void open_target(SmoteJob *job, const SmoteTarget *request)
{
    Call *call = call_of(job);
    Transaction *transaction = call->transaction;
    call->connection->target = NULL; /* the source has been read */
    transaction->definition = target_create_statement(&transaction->target, false);
    prepare(transaction);
    begin(transaction);
    if (transaction->first_write)
        call_write(call, transaction->first_write);
    /* Again, now that nested calls have shown their sources and nobody can add a foreign key. */
    if (request->exists)
        target_protect_rows(&transaction->target);
}

static int64_t write_rows(SmoteJob *job, const SmoteTarget *request, SmoteResult *rows)
{
    Call *call = call_of(job);
    const Transaction *transaction = call->transaction;
    /* A source that changed has been read a second time since the target was made. Its values, and
     * so the roles in the comments, may differ without harm. */
    if (strcmp(target_create_statement(&transaction->target, false), transaction->definition) != 0)
        smote_fail(job, SMOTE_BAD_DATA,
                   "the source's columns changed during the call" SMOTE_REMEDY
                   "Run the query again.");
    InsertColumns columns[2];
    target_list_columns(&transaction->target, columns);
    int64_t count = insert_rows(call, transaction->target.name, columns, rows);
    call_step(call, transaction->release);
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
    return statement && step_to_end(statement) == SQLITE_DONE;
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
        succeeds(transaction->first_write);
        succeeds(transaction->spare_writer);
    }
}

/* SQLite's message names the columns, but not why our rows break the constraint. */
static const char *constraint_remedy(int code)
{
    switch (code) {
    case SQLITE_CONSTRAINT_NOTNULL:
        return "A new row has no value for a key, and no row has one for a column that the source "
               "lacks. Give the column a default, or allow NULL in it.";
    case SQLITE_CONSTRAINT_PRIMARYKEY:
    case SQLITE_CONSTRAINT_UNIQUE:
        return "Either the target has these rows already, or a new row repeats values of the rows "
               "that it came from. Set if_exists to 'replace', or write to a table without this "
               "constraint.";
    default:
        return NULL;
    }
}

int64_t into_run(Call *call, const SmoteArguments *arguments)
{
    Transaction *transaction = call->transaction = SMOTE_NEW(call->job, Transaction, 1);
    *transaction = (Transaction){.call = call, .arguments = arguments};

    const SmoteError *error = smote_try(call->job, sample_and_write, transaction);
    if (call->connection->target == &transaction->target)
        call->connection->target = NULL;
    if (error) {
        abandon(transaction);
        const char *remedy = constraint_remedy(call->host_error_code);
        if (error->status == SMOTE_HOST_ERROR && remedy)
            smote_fail(call->job, SMOTE_HOST_ERROR, "%s" SMOTE_REMEDY "%s", error->message, remedy);
        smote_reraise(call->job);
    }
    return transaction->rows;
}
