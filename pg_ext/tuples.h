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

    /* If every attribute is passed by value: an earlier tuple, and where its values lie. */
    HeapTuple model;
    struct Cell *cells;
    unsigned misfits;
} TupleMaker;

TupleMaker *tuple_maker(TupleDesc descriptor);
/* For tuples that are made and dropped in batches of about `bytes`. */
MemoryContext tuple_context(MemoryContext parent, size_t bytes);

/* These allocate in the current memory context. The first fills `datums` and `nulls`. */
void tuple_convert(TupleMaker *maker, const SmoteValue *row);
HeapTuple tuple_make(TupleMaker *maker, const SmoteValue *row);

#endif
