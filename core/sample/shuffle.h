/* Orders of rows that follow from their content alone, so that the source's own cannot show. */
#ifndef SMOTE_SHUFFLE_H
#define SMOTE_SHUFFLE_H

#include "sample/sample.h"

/* The rows that are not dropped, shuffled by their content and `seed`. */
uint32_t *sample_shuffled(const Sample *sample, int64_t seed, size_t *count);

/*
 * `points` are 0 to `count` - 1, sorted by `keys`. Orders those with equal keys by the content of
 * their `rows`, which rise; with NULL, a point is a row. Spoils the keys.
 */
void shuffle_ties(const Sample *sample, const uint32_t *rows, uint64_t *keys, uint32_t *points,
                  size_t count);

#endif
