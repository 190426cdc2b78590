/* Hashes of what rows hold in some of their columns, the same on both hosts. */
#ifndef SMOTE_CONTENTS_H
#define SMOTE_CONTENTS_H

#include "sample/sample.h"

typedef struct ColumnList {
    size_t *columns, count;
    size_t values; /* in one row; each element of an array is one */
} ColumnList;

void column_list_add(ColumnList *list, const Table *table, size_t column);

/* Fills `hashes` with one for each value of the reader's row. Workers may call it as they may
 * row_read_unchecked(). */
void hash_values(RowReader *reader, const ColumnList *list, uint64_t *hashes);

/* Fills `hashes` with one for each row of the sample. */
void hash_contents(const Sample *sample, const ColumnList *list, uint64_t *hashes);

/* A hash of each row's key, and 0 where that is missing; NULL if the table has no key. */
uint64_t *key_hashes(const Sample *sample);

#endif
