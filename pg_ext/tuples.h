/* A result's rows as heap tuples. */
#ifndef SMOTE_PG_TUPLES_H
#define SMOTE_PG_TUPLES_H

#include "codec.h"

#include "access/htup.h"
#include "access/tupdesc.h"
#include "utils/tuplestore.h"

/* Where an attribute's value comes from. */
typedef struct Origin {
    int place;           /* in a row of the result, or -1 for a dropped attribute */
    Codec *codec;        /* for a column of the source */
    SmoteFieldType type; /* for a field */
} Origin;

typedef struct TupleMaker {
    TupleDesc descriptor;
    Origin *origins; /* the caller fills them in; at first, all are dropped */
    Datum *datums;
    bool *nulls;
} TupleMaker;

TupleMaker *tuple_maker(TupleDesc descriptor);

/* These allocate in the current memory context. */
void tuple_fill(const TupleMaker *maker, const SmoteValue *row, Datum *datums, bool *nulls);
HeapTuple tuple_make(TupleMaker *maker, const SmoteValue *row);
/* Adds the rest of the result's rows. */
void tuples_store(TupleMaker *maker, SmoteResult *result, Tuplestorestate *store);

/*
 * Fails unless the attribute still has the type that a statement was parsed with. PostgreSQL does
 * not parse a prepared statement again when a row type changes.
 */
void require_column(TupleDesc descriptor, int number, Oid type, int32 typmod);

#endif
