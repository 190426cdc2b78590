/* Questions about the tables and views of a connection's databases. */
#ifndef SMOTE_SQLITE_SCHEMA_H
#define SMOTE_SQLITE_SCHEMA_H

#include "call.h"
#include "parse.h"

enum {
    ENTRY_TYPE,
    ENTRY_SQL
};

/* Returns the row of the schema table for a table, view or index, or NULL. Completes the name. */
sqlite3_stmt *schema_find_entry(Call *call, TableName *name);
/* The same, but only says whether there is one. */
bool schema_has_name(Call *call, TableName *name);

/* The rest take names that have their schema. */

typedef enum TableKind {
    ORDINARY_TABLE,
    VIRTUAL_TABLE,
    NOT_A_TABLE
} TableKind;

TableKind schema_kind_of(Call *call, TableName name);

enum {
    COLUMN_LIST_NAME = 1,
    COLUMN_LIST_TYPE = 2,
    COLUMN_LIST_NOT_NULL = 3,
    COLUMN_LIST_KEY_POSITION = 5,
    COLUMN_LIST_HIDDEN = 6 /* 1 if hidden; 2 or 3 if generated */
};

sqlite3_stmt *schema_list_columns(Call *call, TableName name);

enum {
    FOREIGN_KEY_PART = 1,
    FOREIGN_KEY_PARENT = 2,
    FOREIGN_KEY_COLUMN = 3
};

sqlite3_stmt *schema_list_foreign_keys(Call *call, TableName name);
/* A table with a foreign key to `parent`, or NULL. */
const char *schema_find_referencing_table(Call *call, TableName parent);

/* Whether a query of `source` reads `table`, through however many views. */
bool schema_query_reads(Call *call, TableName source, TableName table);

#endif
