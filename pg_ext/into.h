/* smote_into's side of the work. The transaction makes it all or nothing. */
#ifndef SMOTE_PG_INTO_H
#define SMOTE_PG_INTO_H

#include "call.h"

extern const SmoteWriter INTO_WRITER;

/* However the call ends. */
void into_end(Call *call);

#endif
