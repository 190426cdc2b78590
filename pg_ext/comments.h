/* What smote_into records in a target's comments: the roles, and that it is over-sampled. */
#ifndef SMOTE_PG_COMMENTS_H
#define SMOTE_PG_COMMENTS_H

#include "call.h"

#include "access/tupdesc.h"

/* Whether it is marked so, or one of its children is, or a table that it is a partition of. */
bool holds_oversampled_rows(Oid table);
/* Leaves users' own comments as they are. `columns` are those of the rows that were written. */
void comments_write(Oid table, const SmoteTarget *wanted, TupleDesc columns);

#endif
