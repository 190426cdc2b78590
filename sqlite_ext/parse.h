/* Reads table names, a virtual table's arguments, and what only a table's SQL text records. */
#ifndef SMOTE_SQLITE_PARSE_H
#define SMOTE_SQLITE_PARSE_H

#include "tokens.h"

/* `schema` is NULL if the name has none. */
typedef struct TableName {
    const char *schema, *table;
} TableName;

/* Each part may be quoted; one that is not is taken as it stands, spaces and all. */
TableName parse_table_name(SmoteJob *job, const char *text);

/* The name after USING in a CREATE VIRTUAL TABLE statement, or "". */
const char *parse_module_name(SmoteJob *job, const char *sql);

/* One argument of CREATE VIRTUAL TABLE: a value, or `name => value`. */
void parse_module_argument(SmoteJob *job, const char *text, const char **name, SmoteValue *value);

#define TABLE_CHECK SIZE_MAX

typedef struct TableExpression {
    const char *sql;
    size_t column; /* that it generates, or TABLE_CHECK */
} TableExpression;

typedef struct TableDefinition {
    TableExpression *expressions;
    size_t expression_count;
    bool strict, without_rowid;
    bool oversampled; /* the mark stands in a comment before the columns */
} TableDefinition;

/* Reads a CREATE TABLE statement. A column's comment is the last block comment in it. */
TableDefinition parse_table_definition(SmoteJob *job, const char *sql, SmoteColumn *columns,
                                       size_t column_count);

/* Whether a CREATE TABLE statement has a key or a UNIQUE constraint with ON CONFLICT REPLACE. */
bool parse_replaces_on_conflict(const char *sql);

#endif
