/*
 * The entry point, and the scalar functions.
 *
 *     .load build/smote
 *     SELECT smote_into('balanced', 'train', 'label');
 *     SELECT smote_config('threads', 4);
 */
#include "into.h"
#include "row_pipe.h"
#include "settings.h"
#include "source.h"
#include "table_function.h"
#include "values.h"

SQLITE_EXTENSION_INIT1

static const char CONFIG_FUNCTION[] = "smote_config";

enum {
    OLDEST_SQLITE = 3040000
};

static void invoke(sqlite3_context *context, int count, sqlite3_value **values,
                   void (*body)(SmoteJob *, void *))
{
    const Registration *registration = sqlite3_user_data(context);
    Invocation invocation = {context, registration->function, (size_t)count, values};
    char *message = NULL;
    Call *call = call_new(registration->connection);
    int code = call ? call_try(call, body, &invocation, &message) : SQLITE_NOMEM;
    call_free(call);
    if (code == SQLITE_NOMEM || (code != SQLITE_OK && !message)) {
        sqlite3_result_error_nomem(context);
    } else if (code != SQLITE_OK) {
        sqlite3_result_error(context, message, -1);
        sqlite3_result_error_code(context, code);
    }
    sqlite3_free(message);
}

static void run_scalar(SmoteJob *job, void *argument)
{
    const Invocation *invocation = argument;
    SmoteArguments arguments = {.function = invocation->function};
    for (size_t i = 0; i < invocation->count; i++)
        smote_give_argument(job, &arguments, i,
                            value_from_sqlite(call_of(job), invocation->values[i]));
    if (invocation->function->shape == SMOTE_WRITER) {
        sqlite3_result_int64(invocation->context, into_run(call_of(job), &arguments));
    } else {
        SmoteResult *result = smote_run(job, &arguments, SMOTE_FORM_FIELDS);
        value_to_sqlite(invocation->context, result->next(result), SQLITE_TRANSIENT);
    }
}

static void scalar_function(sqlite3_context *context, int count, sqlite3_value **values)
{
    invoke(context, count, values, run_scalar);
}

static void config_function(sqlite3_context *context, int count, sqlite3_value **values)
{
    invoke(context, count, values, settings_run);
}

/* The last registration to go frees the connection's state. */
static void release_connection(Connection *connection)
{
    if (--connection->references == 0)
        sqlite3_free(connection);
}

static void free_registration(void *registration)
{
    release_connection(((Registration *)registration)->connection);
    sqlite3_free(registration);
}

/* Without a function, registers smote_config. */
static int register_function(Connection *connection, const SmoteFunction *function)
{
    Registration *registration = sqlite3_malloc(sizeof *registration);
    if (!registration)
        return SQLITE_NOMEM;
    *registration = (Registration){connection, function};
    connection->references++;
    if (function && (function->shape == SMOTE_SAMPLER || function->shape == SMOTE_REPORT))
        return sqlite3_create_module_v2(connection->db, function->name, &TABLE_FUNCTION_MODULE,
                                        registration, free_registration);
    return sqlite3_create_function_v2(connection->db, function ? function->name : CONFIG_FUNCTION,
                                      -1, SQLITE_UTF8 | SQLITE_DIRECTONLY, registration,
                                      function ? scalar_function : config_function, NULL, NULL,
                                      free_registration);
}

/* smote_config comes last, to show that the rest is there. */
static int register_all(Connection *connection)
{
    int code = scan_register(connection);
    for (size_t i = 0; code == SQLITE_OK && smote_function_at(i); i++)
        code = register_function(connection, smote_function_at(i));
    if (code == SQLITE_OK)
        code = row_pipe_register(connection);
    return code == SQLITE_OK ? register_function(connection, NULL) : code;
}

/* Registering again would forget the settings, and from inside a statement would fail. */
static bool is_registered(sqlite3 *db)
{
    sqlite3_stmt *functions = NULL;
    bool found = false;
    sqlite3_prepare_v2(db, "PRAGMA function_list", -1, &functions, NULL);
    while (functions && !found && sqlite3_step(functions) == SQLITE_ROW)
        found = !sqlite3_stricmp((const char *)sqlite3_column_text(functions, FUNCTION_LIST_NAME),
                                 CONFIG_FUNCTION);
    sqlite3_finalize(functions);
    return found;
}

/* We keep one table of SQLite's routines, so a second copy of SQLite must not replace it. */
static bool adopt_routines(const sqlite3_api_routines *api)
{
    const sqlite3_api_routines *adopted = NULL;
    return __atomic_compare_exchange_n(&sqlite3_api, &adopted, api, false, __ATOMIC_SEQ_CST,
                                       __ATOMIC_SEQ_CST) ||
           adopted == api;
}

PLATFORM_EXPORT int sqlite3_smote_init(sqlite3 *db, char **message,
                                       const sqlite3_api_routines *api);

int sqlite3_smote_init(sqlite3 *db, char **message, const sqlite3_api_routines *api)
{
    if (!adopt_routines(api)) {
        *message = api->mprintf("another copy of SQLite in this process has loaded smote. Copy "
                                "smote's file to another directory, and load it from there.");
        return SQLITE_ERROR;
    }
    if (sqlite3_libversion_number() < OLDEST_SQLITE) {
        *message =
            sqlite3_mprintf("smote needs SQLite 3.40 or later, not %s", sqlite3_libversion());
        return SQLITE_ERROR;
    }
    if (is_registered(db))
        return SQLITE_OK;
    Connection *connection = sqlite3_malloc(sizeof *connection);
    if (!connection)
        return SQLITE_NOMEM;
    *connection = (Connection){.db = db,
                               .references = 1,
                               .threads = smote_available_cores(),
                               .memory_limit = smote_default_memory_limit()};
    int code = register_all(connection);
    release_connection(connection);
    if (code != SQLITE_OK) {
        *message =
            sqlite3_mprintf("%s", code == SQLITE_NOMEM ? sqlite3_errstr(code) : sqlite3_errmsg(db));
        /* SQLite would unload the library, though what was registered still points into it. */
        platform_pin_library();
    }
    return code;
}
