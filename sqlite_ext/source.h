/* A table or view: finding it, describing it and reading it. */
#ifndef SMOTE_SQLITE_SOURCE_H
#define SMOTE_SQLITE_SOURCE_H

#include "schema.h"

typedef enum Affinity {
    AFFINITY_NONE,
    AFFINITY_TEXT,
    AFFINITY_REAL,
    AFFINITY_NUMERIC /* or INTEGER, which stores alike */
} Affinity;

typedef struct Collation Collation;

/* What a copy of a column is declared with. */
typedef struct Declaration {
    const char *type, *collation;
    Affinity affinity;
    bool not_null;
    bool would_convert;     /* whether the affinity would change some value that was read */
    Collation *compared_by; /* set by source_compares_loosely() */
} Declaration;

typedef struct Source {
    SmoteSource base;
    Call *call;
    TableName name; /* with its schema */
    const char *filter;
    bool is_table; /* an ordinary one */
    bool strict, has_index;
    const char *rowid;     /* a name for it that no column has taken */
    const char *key_index; /* the name of a WITHOUT ROWID table's own b-tree */
    SmoteColumn *columns;  /* those of `base` */
    Declaration *declarations;
    size_t columns_with_values; /* this many of the first have shown a value other than NULL */
    SmoteExpression *expressions;
    struct Evaluator *evaluators; /* one for each expression */
    size_t expression_count;
    /* Its row of the schema table, held open so that the scan sees what was described. */
    sqlite3_stmt *entry;
    int64_t data_version; /* of that snapshot */
} Source;

/* source.c */
SmoteSource *source_open(SmoteJob *job, const char *name, const char *filter);
/* The count of columns if there is none. */
size_t source_find_column(const Source *source, const char *name);
/* Changes when any connection writes to the source's database. */
int64_t source_data_version(const Source *source);

/* declaration.c */
void declaration_classify(Declaration *declaration, SmoteColumn *column);
/* Whether storing a value would change it. Only a view or virtual table can give such a one. */
bool affinity_converts(Affinity affinity, SmoteValue value);
/* Appends a column's definition: its name, type and collation, and no constraint. */
void source_declare_column(const Source *source, size_t column, bool with_type, SmoteText *sql);

/* collation.c */
bool source_compares_loosely(SmoteSource *base, size_t column);
bool source_values_equal(SmoteSource *base, size_t column, SmoteValue a, SmoteValue b);

/* constraints.c */
void source_read_constraints(Source *source, const TableDefinition *definition);

/* filter.c */
void filter_check(Source *source);

/* scan.c */
/* Appends the clauses, from FROM on, that give the source's rows in its own order. */
void source_append_from(const Source *source, SmoteText *sql);
void source_scan(SmoteSource *base, SmoteScan *scan);
int scan_register(Connection *connection);

#endif
