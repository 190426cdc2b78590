/* Puts rows into a table: in bulk if it is new and plain, and otherwise by one INSERT. */
#ifndef SMOTE_PG_WRITER_H
#define SMOTE_PG_WRITER_H

#include "tuples.h"

#include "executor/tuptable.h"

typedef struct Writer Writer;

/*
 * The rows' `columns` go into the table's of the same names. Generated columns, and those that are
 * `omitted` (which may be NULL), are left to the table.
 */
Writer *writer_open(Oid table, bool is_new, TupleDesc columns, const bool *omitted);
void writer_add_row(Writer *writer, TupleMaker *maker, const SmoteValue *row);
void writer_add_slot(void *writer, TupleTableSlot *slot);
/* Returns the number of rows written. */
int64 writer_close(Writer *writer);

#endif
