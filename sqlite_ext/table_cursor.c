#include "table_function.h"
#include "values.h"

enum {
    JSON_SUBTYPE = 'J', /* lets json functions nest the value rather than quote it */
    MAX_CONSTRAINTS = 2 * SMOTE_MAX_PARAMETERS
};

typedef struct Cursor {
    sqlite3_vtab_cursor base;
    Call *call;
    SmoteArguments arguments;
    SmoteResult *result;
    const SmoteValue *row;
    int field_count;
    sqlite3_int64 rowid;
    const char *lost_option;
} Cursor;

static FunctionTable *table_of(const Cursor *cursor)
{
    return (FunctionTable *)cursor->base.pVtab;
}

/*
 * A plan's number has a bit for each field that the statement reads. Its text has a letter for each
 * argument, 'a' for the first parameter and so on, then a space. A last letter names a parameter
 * that the statement uses in some way that gives us no value.
 */
static int describe_plan(sqlite3_index_info *plan, const FunctionTable *table, const char *letters,
                         uint32_t given)
{
    size_t fields = smote_field_count(table->registration.function->fields);
    /* Where SQLite does not track the columns it claims them all, and cursor_column() checks. */
    bool tracked = !table->schema && plan->colUsed != UINT64_MAX;
    uint64_t lost = tracked ? plan->colUsed >> fields & ~(uint64_t)given : 0;
    char lost_letter[] = {(char)(lost ? 'a' + 63 - __builtin_clzll(lost) : 0), 0};
    plan->idxNum = (int)(uint32_t)plan->colUsed;
    plan->idxStr = sqlite3_mprintf("%s %s", letters, lost_letter);
    plan->needToFreeIdxStr = true;
    return plan->idxStr ? SQLITE_OK : SQLITE_NOMEM;
}

static int best_index(sqlite3_vtab *base, sqlite3_index_info *plan)
{
    const FunctionTable *table = (FunctionTable *)base;
    int fields = (int)smote_field_count(table->registration.function->fields), count = 0;
    char letters[MAX_CONSTRAINTS + 1] = "";
    uint32_t given = 0, awaited = 0;
    for (int i = 0; i < plan->nConstraint && !table->schema && count < MAX_CONSTRAINTS; i++) {
        int parameter = plan->aConstraint[i].iColumn - fields, test = plan->aConstraint[i].op;
        if (parameter < 0 ||
            (test != SQLITE_INDEX_CONSTRAINT_EQ && test != SQLITE_INDEX_CONSTRAINT_IS))
            continue;
        *(plan->aConstraint[i].usable ? &given : &awaited) |= 1U << parameter;
        if (plan->aConstraint[i].usable) {
            letters[count++] = (char)('a' + parameter);
            plan->aConstraintUsage[i].argvIndex = count;
            plan->aConstraintUsage[i].omit = true;
        }
    }
    /* An argument comes from a table later in the join: have the planner try another order. */
    if (awaited & ~given)
        return SQLITE_CONSTRAINT;

    /* Costly, so that we are the outer loop. The same for every plan, or SQLite might run the arms
     * of an OR apart and merge them by rowid, which means nothing from one run to the next. */
    plan->estimatedCost = 1e9;
    plan->estimatedRows = 10000;
    return describe_plan(plan, table, letters, given);
}

static int cursor_open(sqlite3_vtab *table, sqlite3_vtab_cursor **opened)
{
    Cursor *cursor = sqlite3_malloc(sizeof *cursor);
    if (!cursor)
        return SQLITE_NOMEM;
    *cursor = (Cursor){0};
    *opened = &cursor->base;
    return SQLITE_OK;
}

static void forget_result(Cursor *cursor)
{
    call_free(cursor->call);
    *cursor = (Cursor){.base = cursor->base};
}

static int cursor_close(sqlite3_vtab_cursor *cursor)
{
    forget_result((Cursor *)cursor);
    sqlite3_free(cursor);
    return SQLITE_OK;
}

static int attempt(Cursor *cursor, void (*body)(SmoteJob *, void *), void *argument)
{
    int code = call_try(cursor->call, body, argument, &table_of(cursor)->base.zErrMsg);
    if (code != SQLITE_OK)
        forget_result(cursor);
    return code;
}

static void advance(SmoteJob *job, void *argument)
{
    Cursor *cursor = argument;
    cursor->row = cursor->result->next(cursor->result);
    cursor->rowid++;
}

static int cursor_next(sqlite3_vtab_cursor *cursor)
{
    return attempt((Cursor *)cursor, advance, cursor);
}

/* SQLite would compare the hidden column itself, and silently return no rows. */
static void refuse_lost_option(SmoteJob *job, void *argument)
{
    const SmoteArguments *arguments = &((Cursor *)argument)->arguments;
    const char *name = arguments->function->name;
    smote_fail(job, SMOTE_BAD_ARGUMENT,
               "an option did not reach %s()" SMOTE_REMEDY
               "Give it by position, or by name after WHERE, as in: SELECT * FROM %s(...) WHERE "
               "%s = ...; in a join, put that in a subquery.",
               name, name, ((Cursor *)argument)->lost_option);
}

typedef struct Request {
    Cursor *cursor;
    uint32_t used_fields;
    const char *letters;
    sqlite3_value **values;
    size_t count;
    bool repeats;
} Request;

static bool same_value(SmoteValue a, SmoteValue b)
{
    if (a.type != b.type || a.size != b.size)
        return false;
    return smote_has_bytes(a) ? memcmp(a.bytes, b.bytes, a.size) == 0 : a.integer == b.integer;
}

static void compare_with_last(SmoteJob *job, void *argument)
{
    Request *request = argument;
    const SmoteArguments *last = &request->cursor->arguments;
    bool given[SMOTE_MAX_PARAMETERS] = {0};
    for (size_t i = 0; i < request->count; i++) {
        size_t parameter = (size_t)(request->letters[i] - 'a');
        given[parameter] = true;
        if (!same_value(value_from_sqlite(call_of(job), request->values[i]),
                        last->values[parameter]))
            return;
    }
    request->repeats = memcmp(given, last->given, sizeof given) == 0;
}

static void start(SmoteJob *job, void *argument)
{
    const Request *request = argument;
    Cursor *cursor = request->cursor;
    const FunctionTable *table = table_of(cursor);
    cursor->field_count = (int)smote_field_count(table->registration.function->fields);
    if (table->schema) {
        cursor->result = table_run_stored(table, cursor->call);
        return;
    }
    const SmoteFunction *function = cursor->arguments.function = table->registration.function;
    for (size_t i = 0; i < request->count; i++)
        smote_give_argument(job, &cursor->arguments, (size_t)(request->letters[i] - 'a'),
                            value_from_sqlite(cursor->call, request->values[i]));

    size_t lost = (size_t)(request->letters[request->count + 1] - 'a');
    if (lost < smote_parameter_count(function)) {
        cursor->lost_option = function->parameters[lost]->name;
        refuse_lost_option(job, cursor);
    }
    cursor->result = smote_run(job, &cursor->arguments, SMOTE_FORM_FIELDS);
}

static void go_to_first_row(SmoteJob *job, void *argument)
{
    const Request *request = argument;
    Cursor *cursor = request->cursor;
    cursor->result->position = 0;
    cursor->result->unread_fields = ~request->used_fields;
    cursor->rowid = 0;
    advance(job, cursor);
}

/* As the inner loop of a join we start again for each outer row, mostly on the same arguments. */
static int cursor_filter(sqlite3_vtab_cursor *base, int plan, const char *letters, int count,
                         sqlite3_value **values)
{
    Cursor *cursor = (Cursor *)base;
    Request request = {cursor, (uint32_t)plan, letters, values, (size_t)count, false};
    int code = cursor->result ? attempt(cursor, compare_with_last, &request) : SQLITE_OK;
    if (code == SQLITE_OK && !request.repeats) {
        forget_result(cursor);
        cursor->call = call_new(table_of(cursor)->registration.connection);
        code = cursor->call ? attempt(cursor, start, &request) : SQLITE_NOMEM;
    }
    return code == SQLITE_OK ? attempt(cursor, go_to_first_row, &request) : code;
}

static int cursor_eof(sqlite3_vtab_cursor *cursor)
{
    return !((Cursor *)cursor)->row;
}

static int cursor_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column)
{
    Cursor *cursor = (Cursor *)base;
    const FunctionTable *table = table_of(cursor);
    const SmoteFunction *function = table->registration.function;
    if (table->schema && function->shape == SMOTE_SAMPLER) { /* the source's own columns */
        value_to_sqlite(context, &cursor->row[column], SQLITE_TRANSIENT);
        return SQLITE_OK;
    }
    int parameter = column - cursor->field_count;
    if (parameter >= 0 && !cursor->arguments.given[parameter]) {
        cursor->lost_option = function->parameters[parameter]->name;
        return attempt(cursor, refuse_lost_option, cursor);
    }
    value_to_sqlite(context,
                    parameter < 0 ? &cursor->row[column] : &cursor->arguments.values[parameter],
                    SQLITE_TRANSIENT);
    if (parameter < 0 && function->fields[column].type == SMOTE_GIVES_JSON)
        sqlite3_result_subtype(context, JSON_SUBTYPE);
    return SQLITE_OK;
}

static int cursor_rowid(sqlite3_vtab_cursor *cursor, sqlite3_int64 *rowid)
{
    *rowid = ((Cursor *)cursor)->rowid;
    return SQLITE_OK;
}

const sqlite3_module TABLE_FUNCTION_MODULE = {
    .xCreate = table_connect, /* being the same makes the module's name a table too */
    .xConnect = table_connect,
    .xDisconnect = table_disconnect,
    .xDestroy = table_disconnect,
    .xBestIndex = best_index,
    .xOpen = cursor_open,
    .xClose = cursor_close,
    .xFilter = cursor_filter,
    .xNext = cursor_next,
    .xEof = cursor_eof,
    .xColumn = cursor_column,
    .xRowid = cursor_rowid,
};
