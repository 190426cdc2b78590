/* A table or view: finding it, describing it (source.c) and reading it (scan.c). */
#ifndef SMOTE_SQLITE_SOURCE_H
#define SMOTE_SQLITE_SOURCE_H

#include "call.h"
#include "tokens.h"

typedef enum Affinity {
    AFFINITY_NONE,
    AFFINITY_TEXT,
    AFFINITY_NUMERIC
} Affinity;

/* What a copy of a column is declared with. */
typedef struct Declaration {
    const char *type, *collation;
    Affinity affinity;
    bool would_convert; /* some value that was read */
} Declaration;

typedef struct Source {
    SmoteSource base;
    Call *call;
    TableName name; /* with its schema */
    const char *filter;
    bool is_table, strict;
    const char *rowid; /* a name for it that no column has taken */
    Declaration *declarations;
    int64_t data_version; /* just before the scan */
    sqlite3_stmt *comparison;
    size_t compared_column;
} Source;

SmoteSource *source_open(SmoteJob *job, const char *name, const char *filter);

/* Fills in the schema of a name that some table, view or index has. Returns false if none does. */
bool source_locate(Call *call, TableName *name);

/* Appends a column's definition: its name, type and collation, and no constraint. */
void source_declare_column(const Source *source, size_t column, SmoteText *sql);

void source_scan(SmoteSource *source, SmoteScan *scan);
/* Changes when another connection commits to the source's database. */
int64_t source_data_version(const Source *source);
int scan_register(Connection *connection);

#endif
