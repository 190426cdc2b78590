/*
 * One module for each sampler and report, which serves both ways of calling it:
 *
 *     SELECT * FROM smote('train', 'label') WHERE k = 7;
 *     CREATE VIRTUAL TABLE temp.balanced USING smote('train', 'label', k => 7);
 *
 * The first has the function's fields, then a hidden column for each parameter. The second has a
 * sampler's source's columns. table_schema.c connects them, and table_cursor.c runs them.
 */
#ifndef SMOTE_SQLITE_TABLE_FUNCTION_H
#define SMOTE_SQLITE_TABLE_FUNCTION_H

#include "call.h"

typedef struct FunctionTable {
    sqlite3_vtab base;
    Registration registration;

    /* Of a created table alone; each is from sqlite3_malloc(). */
    char *schema;
    char **arguments;
    size_t argument_count;
    char *declaration; /* its columns when it was connected */
    char *failure;     /* or why it has none */
} FunctionTable;

extern const sqlite3_module TABLE_FUNCTION_MODULE;

int table_connect(sqlite3 *db, void *registration, int count, const char *const *arguments,
                  sqlite3_vtab **connected, char **message);
int table_disconnect(sqlite3_vtab *base);

/* Runs a created table's function on its stored arguments. */
SmoteResult *table_run_stored(const FunctionTable *table, Call *call);

#endif
