/* The table that smote_into writes: whether it may, how to create it, and which columns to fill. */
#ifndef SMOTE_SQLITE_TARGET_H
#define SMOTE_SQLITE_TARGET_H

#include "row_pipe.h"
#include "source.h"

typedef struct Target {
    Call *call;
    const SmoteTarget *request;
    TableName name;      /* with its schema */
    bool read_by_source; /* directly, or through views and virtual tables */
} Target;

/* Finds the table, sets `request->exists`, and fails if it cannot be written as asked. */
void target_find(Target *target, Call *call, SmoteTarget *request);
/* Each source that is opened while smote_into runs is shown here, those of nested calls too. */
void target_note_source(Target *target, const Source *source);
/* Fails if writing the rows into the existing table would lose or double those that it holds. */
void target_protect_rows(const Target *target);

const char *target_create_statement(const Target *target, bool with_comments);
/* For original rows, then for synthetic ones, which leave their keys to the table. */
void target_list_columns(const Target *target, InsertColumns columns[2]);

#endif
