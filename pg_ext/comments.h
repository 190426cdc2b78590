/* What smote_into records in a target's comments: the roles, and that it is over-sampled. */
#ifndef SMOTE_PG_COMMENTS_H
#define SMOTE_PG_COMMENTS_H

#include "call.h"

#include "access/tupdesc.h"

bool is_marked_oversampled(Oid table);
/* Leaves users' own comments as they are. `columns` are those of the rows that were written. */
void comments_write(Oid table, const SmoteTarget *wanted, TupleDesc columns);

#endif
