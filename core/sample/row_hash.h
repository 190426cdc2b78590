/* Hashes of whole rows, the same on both hosts. */
#ifndef SMOTE_ROW_HASH_H
#define SMOTE_ROW_HASH_H

#include "sample/sample.h"

typedef struct RowHashes {
    uint64_t *meanings;  /* equal for rows that mean the same */
    uint32_t *spellings; /* which tell those apart, as where one has NULL and another 'NA' */
} RowHashes;

/* Puts the hashes of `rows[i]` at `entries[i]`. Both lists rise. */
RowHashes hash_rows(const Sample *sample, const uint32_t *rows, const uint32_t *entries,
                    size_t count);

#endif
