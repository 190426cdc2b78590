/*
 * A table's CHECK and generated expressions. They come from a file, which may come from anyone, so
 * they never run on the application's connection. Each becomes the generated column of a one-row
 * table in the call's private database. There SQLite applies its own rules for such a column: no
 * subquery, and no function that is unsafe, unknown or not deterministic.
 */
#include "source.h"
#include "values.h"

typedef struct Evaluator {
    sqlite3_stmt *store;
    sqlite3_stmt *fetch; /* NULL for a check, which passes if the row can be stored */
} Evaluator;

static bool is_listed(const SmoteExpression *expression, size_t column)
{
    for (size_t i = 0; i < expression->column_count; i++)
        if (expression->columns[i] == column)
            return true;
    return false;
}

static void list_column(const Source *source, SmoteExpression *expression, const char *name)
{
    size_t column = source_find_column(source, name);
    if (column == source->base.column_count || is_listed(expression, column) ||
        (expression->generates && column == expression->generated_column))
        return;
    size_t *columns = (size_t *)expression->columns;
    expression->columns = SMOTE_RESERVE(source->call->job, columns, expression->column_count + 1);
    columns[expression->column_count++] = column;
}

/* Lists the columns that `sql` reads. Returns it without the table's name before any of them. */
static const char *find_columns(const Source *source, SmoteExpression *expression, const char *sql)
{
    SmoteText unqualified = smote_text(source->call->job);
    for (Token token = token_first_in_code(sql), next; token.kind != TOKEN_END; token = next) {
        next = token_first_in_code(token.end);
        if (!token_is_name(token) || token_is(next, "("))
            continue;
        if (token_is(next, ".")) {
            smote_append_bytes(&unqualified, sql, (size_t)(token.start - sql));
            sql = next.end;
        } else {
            list_column(source, expression, token_text(source->call->job, token));
        }
    }
    smote_append(&unqualified, sql);
    return unqualified.bytes;
}

static bool run_private(Call *call, const char *sql)
{
    sqlite3_stmt *statement = call_prepare_private(call, sql);
    if (statement)
        call_write(call, statement);
    sqlite3_finalize(statement);
    return statement != NULL;
}

/* The expressions get no more trust, and no more room, than the application gives them. */
static void set_up_private_db(Call *call)
{
    sqlite3 *db = call_private_db(call);
    int trusted = false;
    sqlite3_db_config(call->connection->db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, -1, &trusted);
    sqlite3_db_config(db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, trusted, NULL);
    sqlite3_limit(db, SQLITE_LIMIT_LENGTH,
                  sqlite3_limit(call->connection->db, SQLITE_LIMIT_LENGTH, -1));
    sqlite3_db_config(db, SQLITE_DBCONFIG_DQS_DDL, true, NULL); /* as any stored schema may */
    if (sqlite3_get_autocommit(db))
        run_private(call, "BEGIN"); /* which saves a commit for each row */
}

/* The columns keep their types and collations, which decide how values compare. */
static Evaluator prepare_evaluator(const Source *source, const SmoteExpression *expression,
                                   const char *sql)
{
    Call *call = source->call;
    SmoteJob *job = call->job;
    const char *table = smote_format(job, "expression%d", call->private_table_count++);
    SmoteText create = smote_text(job), store = smote_text(job), fetch = smote_text(job);
    append_sql(&create, "CREATE TABLE %s (\"smote row\" INTEGER PRIMARY KEY, ", table);
    append_sql(&store, "REPLACE INTO %s VALUES (1", table);
    for (size_t i = 0; i < expression->column_count; i++) {
        source_declare_column(source, expression->columns[i], true, &create);
        smote_append(&create, ", ");
        smote_append(&store, ", ?");
    }
    smote_append(&store, ")");
    if (expression->generates) {
        size_t column = expression->generated_column;
        source_declare_column(source, column, true, &create);
        smote_append(&create, source->declarations[column].not_null ? " NOT NULL" : "");
        append_sql(&fetch, "SELECT \"%w\" FROM %s", source->base.columns[column].name, table);
    } else {
        smote_append(&create, "\"smote fails\" INTEGER CHECK (\"smote fails\" IS NOT 1)");
    }
    append_sql(&create, " AS (%s(\n%s\n)) STORED)%s", expression->generates ? "" : "NOT ", sql,
               source->strict ? " STRICT" : "");
    if (!run_private(call, create.bytes))
        return (Evaluator){0};
    return (Evaluator){call_prepare_private(call, store.bytes),
                       fetch.size ? call_prepare_private(call, fetch.bytes) : NULL};
}

static bool evaluate(SmoteSource *base, size_t index, const SmoteValue *row, SmoteValue *result)
{
    const Source *source = (Source *)base;
    Call *call = source->call;
    const SmoteExpression *expression = &source->expressions[index];
    const Evaluator *evaluator = &source->evaluators[index];
    sqlite3_reset(evaluator->fetch);
    for (size_t i = 0; i < expression->column_count; i++)
        call_bind(call, evaluator->store, (int)i + 1, row[expression->columns[i]]);
    int code = sqlite3_step(evaluator->store);
    sqlite3_reset(evaluator->store);
    if (code == SQLITE_NOMEM)
        call_fail(call, code);
    if (code != SQLITE_DONE || !expression->generates)
        return code == SQLITE_DONE;
    call_step(call, evaluator->fetch);
    *result = value_from_sqlite(call, sqlite3_column_value(evaluator->fetch, 0));
    /* As text, a blob has the same bytes, followed by the zero that the core needs. */
    if (result->type == SMOTE_BLOB)
        result->bytes = call_column_text(call, evaluator->fetch, 0);
    return true;
}

static void append_expression(Source *source, SmoteExpression expression, Evaluator evaluator)
{
    size_t count = ++source->expression_count;
    expression.can_evaluate = evaluator.store && (evaluator.fetch || !expression.generates);
    SMOTE_RESERVE(source->call->job, source->expressions, count)[count - 1] = expression;
    SMOTE_RESERVE(source->call->job, source->evaluators, count)[count - 1] = evaluator;
}

/* `pending` holds, by column, the SQL of generated columns that are not yet in the list. */
static void add_expression(Source *source, const char *sql, size_t column, const char **pending)
{
    SmoteExpression expression = {
        .sql = sql, .generates = column != TABLE_CHECK, .generated_column = column};
    const char *unqualified = find_columns(source, &expression, sql);
    if (expression.generates)
        pending[column] = NULL;
    for (size_t i = 0; i < expression.column_count; i++)
        if (pending[expression.columns[i]])
            add_expression(source, pending[expression.columns[i]], expression.columns[i], pending);
    append_expression(source, expression, prepare_evaluator(source, &expression, unqualified));
}

static void add_foreign_key(Source *source, SmoteExpression key)
{
    if (key.column_count < 2)
        return;
    SmoteText sql = smote_text(source->call->job);
    for (size_t i = 0; i < key.column_count; i++)
        smote_append_format(&sql, "%s%s", i ? ", " : "FOREIGN KEY (",
                            source->base.columns[key.columns[i]].name);
    smote_append(&sql, ")");
    key.sql = sql.bytes;
    append_expression(source, key, (Evaluator){0});
}

static void add_foreign_keys(Source *source)
{
    Call *call = source->call;
    SmoteExpression key = {0};
    sqlite3_stmt *parts = schema_list_foreign_keys(call, source->name);
    while (call_step(call, parts)) {
        if (sqlite3_column_int(parts, FOREIGN_KEY_PART) == 0) {
            add_foreign_key(source, key);
            key = (SmoteExpression){0};
        }
        list_column(source, &key, call_column_text(call, parts, FOREIGN_KEY_COLUMN));
    }
    call_finalize(call, parts);
    add_foreign_key(source, key);
}

static const SmoteExpression *list(SmoteSource *base, size_t *count)
{
    *count = ((Source *)base)->expression_count;
    return ((Source *)base)->expressions;
}

void source_read_constraints(Source *source, const TableDefinition *definition)
{
    static const SmoteConstraints CONSTRAINTS = {.list = list, .evaluate = evaluate};
    const TableExpression *declared = definition->expressions;
    const char **pending = SMOTE_NEW(source->call->job, const char *, source->base.column_count);
    if (definition->expression_count > 0)
        set_up_private_db(source->call);
    for (size_t i = 0; i < definition->expression_count; i++)
        if (declared[i].column != TABLE_CHECK)
            pending[declared[i].column] = declared[i].sql;
    for (size_t i = 0; i < definition->expression_count; i++)
        if (declared[i].column == TABLE_CHECK || pending[declared[i].column])
            add_expression(source, declared[i].sql, declared[i].column, pending);
    add_foreign_keys(source);
    source->base.constraints = source->expression_count > 0 ? &CONSTRAINTS : NULL;
}
