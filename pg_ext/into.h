/* smote_into's side of the work. The transaction makes the new table whole or nothing. */
#ifndef SMOTE_PG_INTO_H
#define SMOTE_PG_INTO_H

#include "call.h"

extern const SmoteWriter INTO_WRITER;

SmoteResult *into_run(Call *call, const SmoteArguments *arguments);

#endif
