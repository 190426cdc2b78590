/* Runs a query on a source as the caller, so that privileges and row-level security hold. */
#ifndef SMOTE_PG_READER_H
#define SMOTE_PG_READER_H

#include "source.h"

typedef struct Read {
    Source *source;
    const char *sql;
    Oid parameter_type; /* of $1, if there is one */
    Datum parameter;
    Codec *codecs; /* one for each column of the result */
    size_t width;
    SmoteScan *scan; /* takes each row as values; or else */
    SlotTaker *take_slot;
    void *context;
} Read;

/* Returns how many there were. Every read of a source sees the same snapshot. */
uint64 read_rows(const Read *read);

/* Whether the query, with its views and policies, calls a volatile function. Runs nothing. */
bool read_is_volatile(const Read *read);

/* Whether a column in it is written as schema.table.column. Accepts NULL. */
bool filter_names_a_schema(const char *filter);

#endif
