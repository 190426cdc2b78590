#include "source.h"
#include "table_function.h"
#include "values.h"

/* Before the module's own arguments come its name, the schema's and the table's. */
enum {
    ARGUMENT_SCHEMA = 1,
    ARGUMENT_TABLE,
    FIRST_OWN_ARGUMENT
};

static const char *declare_fields(SmoteJob *job, const SmoteFunction *function,
                                  bool with_parameters)
{
    SmoteText sql = smote_text(job);
    for (const SmoteField *field = function->fields; field->name; field++)
        append_sql(&sql, "%s\"%w\" %s", sql.size ? ", " : "", field->name,
                   field_type_name(field->type));
    /* With any other type, source IN ('007', '008') would reach us as numbers. */
    for (size_t i = 0; with_parameters && function->parameters[i]; i++)
        append_sql(&sql, ", \"%w\" BLOB HIDDEN", function->parameters[i]->name);
    return sql.bytes;
}

static const char *declare_columns(SmoteJob *job, const SmoteSource *described)
{
    const Source *source = (const Source *)described;
    SmoteText sql = smote_text(job);
    for (size_t i = 0; i < described->column_count; i++) {
        const char *type = source->declarations[i].type;
        smote_append(&sql, i ? ", " : "");
        /* Here, the one word would hide the column, and the other would convert its values. */
        bool harmful =
            sqlite3_strlike("%hidden%", type, 0) == 0 || sqlite3_stricmp(type, "ANY") == 0;
        source_declare_column(source, i, !harmful, &sql);
    }
    return sql.bytes;
}

static void parse_stored(const FunctionTable *table, Call *call, SmoteArguments *arguments)
{
    *arguments = (SmoteArguments){.function = table->registration.function};
    call->confined_to = strcmp(table->schema, "temp") == 0 ? NULL : table->schema;
    for (size_t i = 0; i < table->argument_count; i++) {
        const char *name;
        SmoteValue value;
        parse_module_argument(call->job, table->arguments[i], &name, &value);
        if (name)
            smote_name_argument(call->job, arguments, name, value);
        else
            smote_give_argument(call->job, arguments, i, value);
    }
}

static const char *declare_stored(SmoteJob *job, const SmoteArguments *arguments)
{
    if (arguments->function->shape == SMOTE_SAMPLER)
        return declare_columns(job, smote_describe(job, arguments));
    smote_check_arguments(job, arguments);
    return declare_fields(job, arguments->function, false);
}

/* SQLite does not reconnect us when the source is dropped and made again. */
SmoteResult *table_run_stored(const FunctionTable *table, Call *call)
{
    if (table->failure)
        smote_fail(call->job, SMOTE_BAD_DATA,
                   "this virtual table could not be opened, and stays so until the database is "
                   "reopened: %s",
                   table->failure);
    SmoteArguments arguments;
    parse_stored(table, call, &arguments);
    SmoteResult *result = smote_run(call->job, &arguments, SMOTE_FORM_COLUMNS);
    if (result->source &&
        strcmp(declare_columns(call->job, result->source), table->declaration) != 0)
        smote_fail(
            call->job, SMOTE_BAD_DATA,
            "the source's columns have changed since this virtual table was opened" SMOTE_REMEDY
            "Run the query again, and if that fails, drop the table and create it anew.");
    return result;
}

static void declare(Call *call, const char *columns)
{
    int code = sqlite3_declare_vtab(call->connection->db,
                                    smote_format(call->job, "CREATE TABLE x(%s)", columns));
    if (code != SQLITE_OK)
        call_fail(call, code);
}

/* Creating and reopening get the same arguments, so only the running statement tells them apart. */
static bool is_being_created(sqlite3 *db)
{
    for (sqlite3_stmt *statement = sqlite3_next_stmt(db, NULL); statement;
         statement = sqlite3_next_stmt(db, statement)) {
        const char *sql = sqlite3_stmt_busy(statement) ? sqlite3_sql(statement) : NULL;
        Token first = token_first_in_code(sql ? sql : "");
        if (token_is(first, "create") && token_is(token_first_in_code(first.end), "virtual"))
            return true;
    }
    return false;
}

static void find_columns(SmoteJob *job, void *argument)
{
    FunctionTable *table = argument;
    SmoteArguments arguments;
    parse_stored(table, call_of(job), &arguments);
    table->declaration = call_copy(call_of(job), declare_stored(job, &arguments));
}

typedef struct Connecting {
    FunctionTable *table;
    const char *const *arguments;
    size_t count;
} Connecting;

static void connect_created(Call *call, const Connecting *connecting)
{
    FunctionTable *table = connecting->table;
    table->schema = call_copy(call, connecting->arguments[ARGUMENT_SCHEMA]);
    table->arguments = sqlite3_malloc64(connecting->count * sizeof *table->arguments);
    if (!table->arguments)
        call_fail(call, SQLITE_NOMEM);
    for (size_t i = FIRST_OWN_ARGUMENT; i < connecting->count; i++, table->argument_count++)
        table->arguments[table->argument_count] = call_copy(call, connecting->arguments[i]);

    /* DROP TABLE connects too, so a table whose source is gone fails only when it is read. */
    const SmoteError *error = smote_try(call->job, find_columns, table);
    if (error && (call_error_may_pass(call, error) || is_being_created(call->connection->db)))
        smote_reraise(call->job);
    table->failure = error ? error_message(error) : NULL;
    if (error && !table->failure)
        call_fail(call, SQLITE_NOMEM);
    declare(call, error ? "unavailable" : table->declaration);
}

static void connect(SmoteJob *job, void *argument)
{
    const Connecting *connecting = argument;
    Call *call = call_of(job);
    const SmoteFunction *function = connecting->table->registration.function;
    if (connecting->count > FIRST_OWN_ARGUMENT ||
        strcmp(connecting->arguments[ARGUMENT_TABLE], function->name) != 0) {
        connect_created(call, connecting);
        return;
    }
    declare(call, declare_fields(job, function, true));
    /* A filter is SQL, which a view or trigger in someone else's file must not get to run. */
    sqlite3_vtab_config(call->connection->db, SQLITE_VTAB_DIRECTONLY);
}

int table_connect(sqlite3 *db, void *registration, int count, const char *const *arguments,
                  sqlite3_vtab **connected, char **message)
{
    FunctionTable *table = sqlite3_malloc(sizeof *table);
    if (!table)
        return SQLITE_NOMEM;
    *table = (FunctionTable){.registration = *(Registration *)registration};
    Call *call = call_new(table->registration.connection);
    int code =
        call ? call_try(call, connect, &(Connecting){table, arguments, (size_t)count}, message)
             : SQLITE_NOMEM;
    call_free(call);
    if (code == SQLITE_OK)
        *connected = &table->base;
    else
        table_disconnect(&table->base);
    return code;
}

int table_disconnect(sqlite3_vtab *base)
{
    FunctionTable *table = (FunctionTable *)base;
    for (size_t i = 0; i < table->argument_count; i++)
        sqlite3_free(table->arguments[i]);
    sqlite3_free(table->arguments);
    sqlite3_free(table->schema);
    sqlite3_free(table->declaration);
    sqlite3_free(table->failure);
    sqlite3_free(table);
    return SQLITE_OK;
}
