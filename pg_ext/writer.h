/* Inserts rows into a table that was made in this transaction: in bulk, where that is safe. */
#ifndef SMOTE_PG_WRITER_H
#define SMOTE_PG_WRITER_H

#include "tuples.h"

#include "executor/tuptable.h"

typedef struct Writer Writer;

/* The rows have `columns`, as the table had when it was made. Connects to SPI until closed. */
Writer *writer_open(Oid table, TupleDesc columns);
void writer_add_row(Writer *writer, TupleMaker *maker, const SmoteValue *row);
void writer_add_slot(void *writer, TupleTableSlot *slot);
/* Returns the number of rows written. */
int64 writer_close(Writer *writer);

#endif
