/* smote_into's side of the work: a new table that appears whole or not at all. */
#ifndef SMOTE_SQLITE_INTO_H
#define SMOTE_SQLITE_INTO_H

#include "call.h"

extern const SmoteWriter INTO_WRITER;

/* Returns the number of rows written. */
int64_t into_run(Call *call, const SmoteArguments *arguments);

/* row_pipe.c: inserts the rest of `result`, whose rows have `width` values. Returns how many. */
int64_t row_pipe_insert(Call *call, SmoteResult *result, size_t width, const char *target_sql);
int row_pipe_register(Connection *connection);

#endif
