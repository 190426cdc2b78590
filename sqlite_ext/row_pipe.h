/* An internal virtual table, through which one INSERT takes all the rows of a result. */
#ifndef SMOTE_SQLITE_ROW_PIPE_H
#define SMOTE_SQLITE_ROW_PIPE_H

#include "call.h"
#include "parse.h"

/* The columns that an INSERT names, and the place of each one's value in a result's row. */
typedef struct InsertColumns {
    SmoteText names;
    size_t *places;
    size_t count;
    bool aborts_on_conflict; /* whatever the table's constraints say */
} InsertColumns;

/*
 * Inserts the rest of `rows`, and returns how many the table took. `columns[0]` is for original
 * rows, and `columns[1]` for synthetic ones.
 */
int64_t insert_rows(Call *call, TableName table, const InsertColumns columns[2], SmoteResult *rows);

/* The name of a view's column's collation, which SQLite tells only to a virtual table. */
const char *probe_collation(Call *call, TableName view, const char *column);

int row_pipe_register(Connection *connection);

#endif
