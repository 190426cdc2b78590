/* A result's rows as heap tuples. */
#ifndef SMOTE_PG_TUPLES_H
#define SMOTE_PG_TUPLES_H

#include "codec.h"

#include "access/htup.h"
#include "access/tupdesc.h"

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

    /* Worked out for the first tuple. */
    struct Cell *cells;
    bool is_simple;    /* every attribute is passed by value, or is plain text */
    size_t cells_room; /* enough for a simple tuple's data, apart from the bytes of its text */
} TupleMaker;

TupleMaker *tuple_maker(TupleDesc descriptor);
/* For tuples that are made and dropped in batches of about `bytes`. */
MemoryContext tuple_context(MemoryContext parent, size_t bytes);

/* In the current memory context. */
HeapTuple tuple_make(TupleMaker *maker, const SmoteValue *row);

#endif
