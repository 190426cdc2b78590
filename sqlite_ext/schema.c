#include "schema.h"

/* As SQLite does: temp, then main, then the attached databases. */
sqlite3_stmt *schema_find_entry(Call *call, TableName *name)
{
    for (int i = 0;; i++) {
        const char *schema = sqlite3_db_name(call->connection->db, i < 2 ? 1 - i : i);
        if (!schema)
            return NULL;
        if (name->schema && sqlite3_stricmp(name->schema, schema) != 0)
            continue;
        sqlite3_stmt *entry =
            call_prepare(call,
                         "SELECT type, sql FROM \"%w\".sqlite_master WHERE name = %Q "
                         "COLLATE NOCASE AND type IN ('table', 'view', 'index')",
                         schema, name->table);
        if (call_step(call, entry)) {
            name->schema = smote_format(call->job, "%s", schema);
            return entry;
        }
        call_finalize(call, entry);
    }
}

bool schema_has_name(Call *call, TableName *name)
{
    sqlite3_stmt *entry = schema_find_entry(call, name);
    call_finalize(call, entry);
    return entry != NULL;
}

/* For a routine of SQLite's that says no with SQLITE_ERROR. */
static bool says_yes(Call *call, int code)
{
    if (code != SQLITE_OK && code != SQLITE_ERROR)
        call_fail(call, code);
    return code == SQLITE_OK;
}

/* A file's schema table can lie about what its entries are, so we ask the parsed schema. */
TableKind schema_kind_of(Call *call, TableName name)
{
    sqlite3 *db = call->connection->db;
    if (!says_yes(call, sqlite3_table_column_metadata(db, name.schema, name.table, NULL, NULL, NULL,
                                                      NULL, NULL, NULL)))
        return NOT_A_TABLE;
    SmoteText sql = smote_text(call->job);
    append_sql(&sql, "SELECT 1 FROM \"%w\".\"%w\"", name.schema, name.table);
    sqlite3_stmt *trial = NULL;
    int code = sqlite3_prepare_v3(db, sql.bytes, -1, SQLITE_PREPARE_NO_VTAB, &trial, NULL);
    sqlite3_finalize(trial);
    return says_yes(call, code) ? ORDINARY_TABLE : VIRTUAL_TABLE;
}

sqlite3_stmt *schema_list_columns(Call *call, TableName name)
{
    return call_prepare(call, "PRAGMA \"%w\".table_xinfo(%Q)", name.schema, name.table);
}

sqlite3_stmt *schema_list_foreign_keys(Call *call, TableName name)
{
    return call_prepare(call, "PRAGMA \"%w\".foreign_key_list(%Q)", name.schema, name.table);
}

const char *schema_find_referencing_table(Call *call, TableName parent)
{
    const char *child = NULL;
    sqlite3_stmt *tables = call_prepare(
        call, "SELECT name FROM \"%w\".sqlite_master WHERE type = 'table'", parent.schema);
    while (!child && call_step(call, tables)) {
        TableName name = {parent.schema, call_column_text(call, tables, 0)};
        sqlite3_stmt *keys = schema_list_foreign_keys(call, name);
        while (!child && call_step(call, keys))
            if (!sqlite3_stricmp(call_column_text(call, keys, FOREIGN_KEY_PARENT), parent.table))
                child = smote_format(call->job, "%s", name.table);
        call_finalize(call, keys);
    }
    call_finalize(call, tables);
    return child;
}

/* One file may be attached under two names. */
static bool same_database(sqlite3 *db, const char *a, const char *b)
{
    const char *file_a = sqlite3_db_filename(db, a), *file_b = sqlite3_db_filename(db, b);
    return sqlite3_stricmp(a, b) == 0 ||
           (file_a && file_b && *file_a && strcmp(file_a, file_b) == 0);
}

/*
 * An authorizer would be told, but setting one would remove the application's. So we look at which
 * b-trees the query's program opens: the table's own, or that of one of its indexes.
 */
bool schema_query_reads(Call *call, TableName source, TableName table)
{
    enum {
        OPCODE = 1,
        ROOT_PAGE = 3,
        DATABASE = 4
    };
    sqlite3 *db = call->connection->db;
    sqlite3_stmt *b_tree = call_prepare(
        call,
        "SELECT 1 FROM \"%w\".sqlite_master WHERE rootpage = ?1 AND tbl_name = %Q COLLATE NOCASE",
        table.schema, table.table);
    sqlite3_stmt *program =
        call_prepare(call, "EXPLAIN SELECT * FROM \"%w\".\"%w\"", source.schema, source.table);
    bool reads = false;
    while (!reads && call_step(call, program)) {
        const char *opcode = call_column_text(call, program, OPCODE);
        if ((strcmp(opcode, "OpenRead") != 0 && strcmp(opcode, "ReopenIdx") != 0) ||
            !same_database(db, sqlite3_db_name(db, sqlite3_column_int(program, DATABASE)),
                           table.schema))
            continue;
        call_bind(call, b_tree, 1, smote_integer(sqlite3_column_int64(program, ROOT_PAGE)));
        reads = call_step(call, b_tree);
        sqlite3_reset(b_tree);
    }
    call_finalize(call, program);
    call_finalize(call, b_tree);
    return reads;
}
