/* smote_into's side of the work: the target changes whole or not at all. */
#ifndef SMOTE_SQLITE_INTO_H
#define SMOTE_SQLITE_INTO_H

#include "call.h"

extern const SmoteWriter INTO_WRITER;

/* Returns the number of rows written. */
int64_t into_run(Call *call, const SmoteArguments *arguments);

#endif
