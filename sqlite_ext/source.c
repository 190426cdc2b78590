#include "source.h"

#include "target.h"

enum {
    MAX_NESTING = 16
};

static const char *keep(SmoteJob *job, const char *text)
{
    return smote_format(job, "%s", text);
}

static void read_columns(Source *source)
{
    Call *call = source->call;
    size_t count = 0, key_parts = 0;
    sqlite3_stmt *info = schema_list_columns(call, source->name);
    while (call_step(call, info)) {
        if (sqlite3_column_int(info, COLUMN_LIST_HIDDEN) == 1)
            continue;
        SMOTE_RESERVE(call->job, source->columns, count + 1);
        SMOTE_RESERVE(call->job, source->declarations, count + 1);
        SmoteColumn *column = &source->columns[count];
        Declaration *declaration = &source->declarations[count++];
        column->name = keep(call->job, call_column_text(call, info, COLUMN_LIST_NAME));
        declaration->type = keep(call->job, call_column_text(call, info, COLUMN_LIST_TYPE));
        declaration->not_null = sqlite3_column_int(info, COLUMN_LIST_NOT_NULL);
        declaration_classify(declaration, column);
        if (sqlite3_column_int(info, COLUMN_LIST_KEY_POSITION) > 0) {
            column->constraint = SMOTE_PRIMARY_KEY;
            key_parts++;
        }
    }
    call_finalize(call, info);
    for (size_t i = 0; i < count && key_parts > 1; i++)
        if (source->columns[i].constraint == SMOTE_PRIMARY_KEY)
            source->columns[i].constraint = SMOTE_KEY_PART;
    source->base.columns = source->columns;
    source->base.column_count = count;
}

size_t source_find_column(const Source *source, const char *name)
{
    size_t column = 0;
    while (column < source->base.column_count &&
           sqlite3_stricmp(source->base.columns[column].name, name) != 0)
        column++;
    return column;
}

static void constrain(Source *source, size_t column, SmoteConstraint constraint)
{
    if (column < source->base.column_count && source->columns[column].constraint < constraint)
        source->columns[column].constraint = constraint;
}

static void read_keys(Source *source, bool without_rowid)
{
    enum {
        INDEX_NAME = 1,
        INDEX_UNIQUE = 2,
        INDEX_ORIGIN = 3,
        INDEX_PARTIAL = 4,
        INDEXED_COLUMN = 2
    };
    Call *call = source->call;
    const char *schema = source->name.schema, *table = source->name.table;
    sqlite3_stmt *indexes = call_prepare(call, "PRAGMA \"%w\".index_list(%Q)", schema, table);
    while (call_step(call, indexes)) {
        source->has_index = true;
        if (!sqlite3_column_int(indexes, INDEX_UNIQUE) ||
            sqlite3_column_int(indexes, INDEX_PARTIAL))
            continue;
        if (without_rowid && strcmp(call_column_text(call, indexes, INDEX_ORIGIN), "pk") == 0)
            source->key_index = keep(call->job, call_column_text(call, indexes, INDEX_NAME));
        sqlite3_stmt *parts = call_prepare(call, "PRAGMA \"%w\".index_info(%Q)", schema,
                                           call_column_text(call, indexes, INDEX_NAME));
        call_step(call, parts);
        size_t first = source_find_column(source, call_column_text(call, parts, INDEXED_COLUMN));
        if (!call_step(call, parts))
            constrain(source, first, SMOTE_UNIQUE);
        call_finalize(call, parts);
    }
    call_finalize(call, indexes);

    sqlite3_stmt *keys = schema_list_foreign_keys(call, source->name);
    while (call_step(call, keys))
        constrain(source,
                  source_find_column(source, call_column_text(call, keys, FOREIGN_KEY_COLUMN)),
                  SMOTE_FOREIGN_KEY);
    call_finalize(call, keys);
}

static void describe_table(Source *source, const char *sql)
{
    static const char *const ROWID_NAMES[] = {"oid", "_rowid_", "rowid"};
    Call *call = source->call;
    TableDefinition definition =
        parse_table_definition(call->job, sql, source->columns, source->base.column_count);
    source->strict = definition.strict;
    source->base.oversampled = definition.oversampled;
    for (size_t i = 0; i < SMOTE_COUNT_OF(ROWID_NAMES) && !definition.without_rowid; i++)
        if (source_find_column(source, ROWID_NAMES[i]) == source->base.column_count)
            source->rowid = ROWID_NAMES[i];
    source->base.has_rowid = source->rowid != NULL;
    read_keys(source, definition.without_rowid);

    for (size_t i = 0; i < source->base.column_count; i++) {
        const char *collation = NULL;
        int code = sqlite3_table_column_metadata(call->connection->db, source->name.schema,
                                                 source->name.table, source->columns[i].name, NULL,
                                                 &collation, NULL, NULL, NULL);
        if (code != SQLITE_OK)
            call_fail(call, code);
        if (sqlite3_stricmp(collation, "BINARY") != 0)
            source->declarations[i].collation = keep(call->job, collation);
    }
    source_read_constraints(source, &definition);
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

    sqlite3_stmt *entry = schema_find_entry(call, &source->name);
    if (!entry || strcmp(call_column_text(call, entry, ENTRY_TYPE), "index") == 0)
        smote_fail(
            call->job, SMOTE_BAD_ARGUMENT, "no such table or view: %s" SMOTE_REMEDY "%s",
            smote_quote(call->job, text, strlen(text)),
            home ? "A stored virtual table reads only its own database; one in temp reads any."
                 : "Give the name of one, not a query; a name with a dot needs double quotes.");
    return entry;
}

/* A virtual table over an over-sampler holds the same rows as smote_into's target would. */
static bool is_oversampler(SmoteJob *job, const char *create_virtual_table)
{
    const SmoteFunction *module = smote_find_function(parse_module_name(job, create_virtual_table));
    return module && module->oversamples;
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
    const char *sql = call_column_text(call, source->entry, ENTRY_SQL);
    TableKind kind = schema_kind_of(call, source->name);
    if (kind == VIRTUAL_TABLE && call->confined_to)
        refuse_stored(call, "read another virtual table");
    source->is_table = kind == ORDINARY_TABLE;
    source->base.oversampled = kind == VIRTUAL_TABLE && is_oversampler(job, sql);

    read_columns(source);
    if (source->is_table) {
        describe_table(source, sql);
        source->data_version = source_data_version(source);
        source->base.rereadable = true;
    }
    if (filter)
        filter_check(source);
    if (call->connection->target)
        target_note_source(call->connection->target, source);
    spill_obey_temp_store(call);
    return &source->base;
}

int64_t source_data_version(const Source *source)
{
    return call_read_pragma(source->call, source->name.schema, "data_version") +
           sqlite3_total_changes64(source->call->connection->db);
}
