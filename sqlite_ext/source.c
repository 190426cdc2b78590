#include "source.h"

enum {
    MAX_NESTING = 16
};

enum {
    ENTRY_TYPE,
    ENTRY_SQL
};

static const char *keep(SmoteJob *job, const char *text)
{
    return smote_format(job, "%s", text);
}

/* Returns the row of the schema table for `table`, or NULL. */
static sqlite3_stmt *find_in_schema(Call *call, const char *schema, const char *table)
{
    sqlite3_stmt *entry = call_prepare(call,
                                       "SELECT type, sql FROM \"%w\".sqlite_master WHERE name = %Q "
                                       "COLLATE NOCASE AND type IN ('table', 'view', 'index')",
                                       schema, table);
    if (call_step(call, entry))
        return entry;
    call_finalize(call, entry);
    return NULL;
}

/* As SQLite does: temp, then main, then the attached databases. */
static sqlite3_stmt *find_entry(Call *call, TableName *name)
{
    for (int i = 0;; i++) {
        const char *schema = sqlite3_db_name(call->connection->db, i < 2 ? 1 - i : i);
        if (!schema)
            return NULL;
        if (name->schema && sqlite3_stricmp(name->schema, schema) != 0)
            continue;
        sqlite3_stmt *entry = find_in_schema(call, schema, name->table);
        if (entry) {
            name->schema = keep(call->job, schema);
            return entry;
        }
    }
}

bool source_name_is_taken(Call *call, TableName name)
{
    sqlite3_stmt *entry = find_entry(call, &name);
    call_finalize(call, entry);
    return entry != NULL;
}

static void read_columns(Source *source, SmoteColumn **columns)
{
    enum {
        NAME = 1,
        TYPE = 2,
        KEY_POSITION = 5,
        HIDDEN = 6
    };
    Call *call = source->call;
    size_t count = 0, key_parts = 0;
    sqlite3_stmt *info = call_prepare(call, "PRAGMA \"%w\".table_xinfo(%Q)", source->name.schema,
                                      source->name.table);
    while (call_step(call, info)) {
        if (sqlite3_column_int(info, HIDDEN) == 1) /* 2 and 3 are generated columns */
            continue;
        SMOTE_RESERVE(call->job, *columns, count + 1);
        SMOTE_RESERVE(call->job, source->declarations, count + 1);
        SmoteColumn *column = &(*columns)[count];
        Declaration *declaration = &source->declarations[count++];
        column->name = keep(call->job, call_column_text(call, info, NAME));
        declaration->type = keep(call->job, call_column_text(call, info, TYPE));
        declaration_classify(declaration, column);
        if (sqlite3_column_int(info, KEY_POSITION) > 0) {
            column->constraint = SMOTE_PRIMARY_KEY;
            key_parts++;
        }
    }
    call_finalize(call, info);
    for (size_t i = 0; i < count && key_parts > 1; i++)
        if ((*columns)[i].constraint == SMOTE_PRIMARY_KEY)
            (*columns)[i].constraint = SMOTE_KEY_PART;
    source->base.columns = *columns;
    source->base.column_count = count;
}

static SmoteColumn *column_named(const Source *source, SmoteColumn *columns, const char *name)
{
    for (size_t i = 0; i < source->base.column_count; i++)
        if (sqlite3_stricmp(columns[i].name, name) == 0)
            return &columns[i];
    return NULL;
}

static void constrain(SmoteColumn *column, SmoteConstraint constraint)
{
    if (column)
        column->constraint = SMOTE_MAX(column->constraint, constraint);
}

static void read_constraints(const Source *source, SmoteColumn *columns)
{
    enum {
        INDEX_NAME = 1,
        INDEX_UNIQUE = 2,
        INDEX_PARTIAL = 4,
        INDEXED_COLUMN = 2,
        REFERRING_COLUMN = 3
    };
    Call *call = source->call;
    const char *schema = source->name.schema, *table = source->name.table;
    sqlite3_stmt *indexes = call_prepare(call, "PRAGMA \"%w\".index_list(%Q)", schema, table);
    while (call_step(call, indexes)) {
        if (!sqlite3_column_int(indexes, INDEX_UNIQUE) ||
            sqlite3_column_int(indexes, INDEX_PARTIAL))
            continue;
        sqlite3_stmt *parts = call_prepare(call, "PRAGMA \"%w\".index_info(%Q)", schema,
                                           call_column_text(call, indexes, INDEX_NAME));
        call_step(call, parts);
        SmoteColumn *first =
            column_named(source, columns, call_column_text(call, parts, INDEXED_COLUMN));
        if (!call_step(call, parts))
            constrain(first, SMOTE_UNIQUE);
        call_finalize(call, parts);
    }
    call_finalize(call, indexes);

    sqlite3_stmt *keys = call_prepare(call, "PRAGMA \"%w\".foreign_key_list(%Q)", schema, table);
    while (call_step(call, keys))
        constrain(column_named(source, columns, call_column_text(call, keys, REFERRING_COLUMN)),
                  SMOTE_FOREIGN_KEY);
    call_finalize(call, keys);
}

static void describe_table(Source *source, SmoteColumn *columns, const char *sql)
{
    static const char *const ROWID_NAMES[] = {"oid", "_rowid_", "rowid"};
    Call *call = source->call;
    TableDefinition definition =
        parse_table_definition(call->job, sql, columns, source->base.column_count);
    source->strict = definition.strict;
    for (size_t i = 0; i < SMOTE_COUNT_OF(ROWID_NAMES) && !definition.without_rowid; i++)
        if (!column_named(source, columns, ROWID_NAMES[i]))
            source->rowid = ROWID_NAMES[i];
    source->base.has_rowid = source->rowid != NULL;
    read_constraints(source, columns);

    for (size_t i = 0; i < source->base.column_count; i++) {
        const char *collation = NULL;
        int code = sqlite3_table_column_metadata(call->connection->db, source->name.schema,
                                                 source->name.table, columns[i].name, NULL,
                                                 &collation, NULL, NULL, NULL);
        if (code != SQLITE_OK)
            call_fail(call, code);
        if (sqlite3_stricmp(collation, "BINARY") != 0)
            source->declarations[i].collation = keep(call->job, collation);
    }
}

/*
 * Our queries count as the application's own, so SQLite does not guard them against what a file
 * asks for. A stored virtual table therefore gets no more than a stored view would.
 */
static _Noreturn void refuse_stored(const Call *call, const char *what)
{
    smote_fail(call->job, SMOTE_BAD_ARGUMENT,
               "a virtual table stored in a database file cannot %s" SMOTE_REMEDY
               "Create it in temp, as in CREATE VIRTUAL TABLE temp.balanced, or read from a view.",
               what);
}

static sqlite3_stmt *find_source(Source *source)
{
    Call *call = source->call;
    const char *home = call->confined_to, *text = source->base.name;
    if (home && source->filter)
        refuse_stored(call, "have a filter");
    if (home && source->name.schema && sqlite3_stricmp(source->name.schema, home) != 0)
        refuse_stored(call, "read another database");
    if (home)
        source->name.schema = home;

    sqlite3_stmt *entry = find_entry(call, &source->name);
    if (!entry || strcmp(call_column_text(call, entry, ENTRY_TYPE), "index") == 0)
        smote_fail(
            call->job, SMOTE_BAD_ARGUMENT, "no such table or view: %s" SMOTE_REMEDY "%s",
            smote_quote(call->job, text, strlen(text)),
            home ? "A stored virtual table reads only its own database; one in temp reads any."
                 : "Give the name of one, not a query; a name with a dot needs double quotes.");
    return entry;
}

/* Of a call that asks a yes-or-no question by failing. */
static bool answer(Call *call, int code)
{
    if (code != SQLITE_OK && code != SQLITE_ERROR)
        call_fail(call, code);
    return code == SQLITE_OK;
}

/* A file's schema table can lie about what its entries are, so we ask the parsed schema. */
static void find_kind(Source *source)
{
    Call *call = source->call;
    sqlite3 *db = call->connection->db;
    if (!answer(call, sqlite3_table_column_metadata(db, source->name.schema, source->name.table,
                                                    NULL, NULL, NULL, NULL, NULL, NULL)))
        return; /* a view */
    SmoteText sql = smote_text(call->job);
    append_sql(&sql, "SELECT 1 FROM \"%w\".\"%w\"", source->name.schema, source->name.table);
    sqlite3_stmt *trial = NULL;
    source->is_table =
        answer(call, sqlite3_prepare_v3(db, sql.bytes, -1, SQLITE_PREPARE_NO_VTAB, &trial, NULL));
    sqlite3_finalize(trial);
    if (call->confined_to && !source->is_table)
        refuse_stored(call, "read another virtual table");
}

SmoteSource *source_open(SmoteJob *job, const char *name, const char *filter)
{
    Call *call = call_of(job);
    if (call->connection->nesting > MAX_NESTING)
        smote_fail(job, SMOTE_OVER_LIMIT,
                   "source %s refers to itself, or is nested over %d deep" SMOTE_REMEDY
                   "Store the inner result with smote_into, and read that.",
                   smote_quote(job, name, strlen(name)), MAX_NESTING);
    Source *source = SMOTE_NEW(job, Source, 1);
    *source = (Source){.base = {.name = name,
                                .scan = source_scan,
                                .compares_loosely = source_compares_loosely,
                                .equal = source_values_equal},
                       .call = call,
                       .name = parse_table_name(job, name),
                       .filter = filter};
    source->entry = find_source(source);
    find_kind(source);

    SmoteColumn *columns = NULL;
    read_columns(source, &columns);
    if (source->is_table) {
        describe_table(source, columns, call_column_text(call, source->entry, ENTRY_SQL));
        source->data_version = source_data_version(source);
        source->base.rereadable = true;
    }
    if (filter)
        filter_check(source);
    spill_obey_temp_store(call);
    return &source->base;
}

int64_t source_data_version(const Source *source)
{
    return call_read_pragma(source->call, source->name.schema, "data_version");
}
