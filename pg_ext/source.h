/* A table or view: its columns, its constraints, and the queries that read it. */
#ifndef SMOTE_PG_SOURCE_H
#define SMOTE_PG_SOURCE_H

#include "codec.h"

#include "access/tupdesc.h"
#include "executor/tuptable.h"
#include "nodes/primnodes.h"
#include "utils/relcache.h"

typedef struct Constraints Constraints;

typedef struct Source {
    SmoteSource base;
    Call *call;
    Oid relation;
    char kind;
    const char *own_name; /* without its schema */
    const char *filter;
    TupleDesc descriptor; /* a copy, with any dropped columns */
    int *attributes;      /* each column's place in it */
    Codec *codecs;
    Constraints *constraints;
    Bitmapset *indexed; /* the numbers of the attributes that lead an index */
    List *leaves;       /* of a partitioned table, the relations that hold its rows */
    Snapshot snapshot;  /* NULL until the first read */
    uint64 rows_scanned;
} Source;

SmoteSource *source_open(SmoteJob *job, const char *name, const char *filter);

/* Follows the rules of SQL. `role` names the argument in an error. */
RangeVar *parse_relation_name(const char *name, const char *role);
/* Locks it, and fails if there is none. */
Oid find_source(const char *name);
/* With its schema, and quoted. */
char *relation_sql(Oid relation);

/* keys.c: gives a constraint for each attribute, and notes which are indexed. */
SmoteConstraint *source_read_keys(Source *source, Relation relation);

/* constraints.c */
void source_read_constraints(Source *source, Relation relation);

/* queries.c */
void source_scan(SmoteSource *source, SmoteScan *scan);
/* The same rows, of a rereadable source, as they are stored. */
typedef void SlotTaker(void *context, TupleTableSlot *slot);
void source_scan_again(Source *source, SlotTaker *take, void *context);
extern const SmoteNarrowing NARROWING;

#endif
