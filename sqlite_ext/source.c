#include "source.h"

#include <stdlib.h>

static const char *keep(SmoteJob *job, const char *text)
{
    return smote_format(job, "%s", text);
}

static bool contains(const char *type, const char *pattern)
{
    return sqlite3_strlike(pattern, type, 0) == 0;
}

/* Returns the row of the schema table for `table`, or NULL. */
static sqlite3_stmt *find_in_schema(Call *call, const char *schema, const char *table)
{
    sqlite3_stmt *entry = call_prepare(call,
                                       "SELECT type, rootpage, sql FROM \"%w\".sqlite_master "
                                       "WHERE name = %Q COLLATE NOCASE AND type <> 'trigger'",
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

bool source_locate(Call *call, TableName *name)
{
    sqlite3_stmt *entry = find_entry(call, name);
    call_finalize(call, entry);
    return entry != NULL;
}

/* By SQLite's rules of affinity, and then by the words that people use. */
static void classify_type(const char *type, SmoteColumn *column, Affinity *affinity)
{
    *affinity = AFFINITY_NUMERIC;
    if (contains(type, "%INT%")) {
        column->kind = SMOTE_KIND_INTEGER;
    } else if (contains(type, "%CHAR%") || contains(type, "%CLOB%") || contains(type, "%TEXT%")) {
        column->kind = SMOTE_KIND_TEXT;
        *affinity = AFFINITY_TEXT;
    } else if (contains(type, "%BLOB%") || !*type) {
        *affinity = AFFINITY_NONE;
    } else if (contains(type, "%REAL%") || contains(type, "%FLOA%") || contains(type, "%DOUB%")) {
        column->kind = SMOTE_KIND_FLOAT;
    } else if (contains(type, "BOOL%")) {
        column->kind = SMOTE_KIND_BOOLEAN;
    } else if (contains(type, "JSON%")) {
        column->kind = SMOTE_KIND_OTHER;
    } else if (contains(type, "DEC%") || contains(type, "NUM%")) {
        const char *comma = strchr(type, ',');
        column->kind = SMOTE_KIND_DECIMAL;
        /* SQLite keeps the fractions of a NUMERIC(10), so only a stated scale counts. */
        column->has_scale = comma != NULL;
        column->scale = comma ? (int)(strtol(comma + 1, NULL, 10) % 1000) : 0;
    }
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
        classify_type(declaration->type, column, &declaration->affinity);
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

/* A UNION keeps one of two values that its first column's collation finds equal, in a view too. */
static bool values_equal(SmoteSource *base, size_t column, SmoteValue a, SmoteValue b)
{
    Source *source = (Source *)base;
    Call *call = source->call;
    if (a.type != SMOTE_TEXT)
        return false;
    if (!source->comparison || source->compared_column != column) {
        call_finalize(call, source->comparison);
        source->compared_column = column;
        source->comparison =
            call_prepare(call,
                         "SELECT count(*) FROM (SELECT source.\"%w\" FROM \"%w\".\"%w\" AS source "
                         "WHERE 0 UNION SELECT ?1 UNION SELECT ?2)",
                         base->columns[column].name, source->name.schema, source->name.table);
    }
    sqlite3_bind_text(source->comparison, 1, a.bytes, (int)a.size, SQLITE_STATIC);
    sqlite3_bind_text(source->comparison, 2, b.bytes, (int)b.size, SQLITE_STATIC);
    call_step(call, source->comparison);
    bool equal = sqlite3_column_int(source->comparison, 0) == 1;
    sqlite3_reset(source->comparison);
    return equal;
}

static bool compares_loosely(SmoteSource *base, size_t column)
{
    const Source *source = (Source *)base;
    if (source->is_table)
        return source->declarations[column].collation != NULL;
    return values_equal(base, column, smote_string("a"), smote_string("A")) ||
           values_equal(base, column, smote_string("a"), smote_string("a "));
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
    if (!entry || strcmp(call_column_text(call, entry, 0), "index") == 0)
        smote_fail(
            call->job, SMOTE_BAD_ARGUMENT, "no such table or view: %s" SMOTE_REMEDY "%s",
            smote_quote(call->job, text, strlen(text)),
            home ? "A stored virtual table reads only its own database; one in temp reads any."
                 : "Give the name of one, not a query; a name with a dot needs double quotes.");
    return entry;
}

SmoteSource *source_open(SmoteJob *job, const char *name, const char *filter)
{
    Call *call = call_of(job);
    Source *source = SMOTE_NEW(job, Source, 1);
    *source = (Source){.base = {.name = name,
                                .scan = source_scan,
                                .compares_loosely = compares_loosely,
                                .equal = values_equal},
                       .call = call,
                       .name = parse_table_name(job, name),
                       .filter = filter};
    /* While `entry` is open, the schema cannot change under us. */
    sqlite3_stmt *entry = find_source(source);
    source->is_table = sqlite3_column_int64(entry, 1) != 0;
    if (call->confined_to && !source->is_table &&
        strcmp(call_column_text(call, entry, 0), "view") != 0)
        refuse_stored(call, "read another virtual table");

    SmoteColumn *columns = NULL;
    read_columns(source, &columns);
    if (source->is_table) {
        describe_table(source, columns, call_column_text(call, entry, 2));
        source->data_version = source_data_version(source);
    }
    call_finalize(call, entry);
    return &source->base;
}

int64_t source_data_version(const Source *source)
{
    sqlite3_stmt *pragma =
        call_prepare(source->call, "PRAGMA \"%w\".data_version", source->name.schema);
    call_step(source->call, pragma);
    int64_t version = sqlite3_column_int64(pragma, 0);
    call_finalize(source->call, pragma);
    return version;
}

/* Words that are not keywords, and perhaps sizes in brackets. Any other type must be quoted. */
static bool is_plain_type(const char *type)
{
    Token token = token_first(type);
    if (token.kind != TOKEN_WORD)
        return token.kind == TOKEN_END;
    for (; token.kind == TOKEN_WORD; token = token_first(token.end))
        if (sqlite3_keyword_check(token.start, (int)(token.end - token.start)) ||
            smote_lower(*token.start) < 'a')
            return false;
    if (token.kind == TOKEN_END)
        return true;
    const char *sizes = token.end, *end = sizes + strspn(sizes, "0123456789");
    if (end > sizes && *end == ',') {
        sizes = end + 1 + strspn(end + 1, " ");
        end = sizes + strspn(sizes, "0123456789");
    }
    return token_is(token, "(") && end > sizes && strcmp(end, ")") == 0;
}

void source_declare_column(const Source *source, size_t column, SmoteText *sql)
{
    const Declaration *declaration = &source->declarations[column];
    append_sql(sql, "\"%w\"", source->base.columns[column].name);
    if (*declaration->type)
        append_sql(sql, is_plain_type(declaration->type) ? " %s" : " \"%w\"", declaration->type);
    if (declaration->collation)
        append_sql(sql, " COLLATE \"%w\"", declaration->collation);
}
