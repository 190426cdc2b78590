/* What smote_into does to a target that already exists, apart from inserting rows. */
#ifndef SMOTE_PG_EXISTING_H
#define SMOTE_PG_EXISTING_H

#include "call.h"

void existing_install_hook(void);

/*
 * Locks the target, and fails unless it may be replaced or appended to. If the source must not read
 * it, any query that does fails from now until existing_allow_reading().
 */
void existing_check(Oid table, const SmoteTarget *wanted);
void existing_allow_reading(void);
/* Whether the two share rows, as a table does with its partitions. */
bool tables_overlap(Oid a, Oid b);

void existing_delete_rows(Oid table);
/* Moves the sequence that fills the column, if one does, past a key that was given explicitly. */
void existing_skip_keys(Oid table, const char *column, int64 highest);

#endif
