/*
 * Copies are rows that are equal outside their keys and label, beyond what chance explains in their
 * table. Rows loaded twice are copies. The repeats among a few categories, or a large heap of
 * all-zero rows, are not.
 */
#ifndef SMOTE_ROW_COPIES_H
#define SMOTE_ROW_COPIES_H

#include "sample/sample.h"

/* A hash for each row, equal among copies and 0 for a row without any; NULL if no row has any. */
uint64_t *copy_hashes(const Sample *sample);

/*
 * How many rows of `test` are in `train` too: with the same key, or else as copies that chance
 * surely does not explain. `test` was read like `train`.
 */
size_t count_shared_rows(const Sample *train, const Sample *test);

#endif
