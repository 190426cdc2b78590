/*
 * The parts of a number's range that are drawn as a choice. A special value is one that is common
 * out of all proportion, such as a heap of zeros. The other values fall into bands, which wide gaps
 * part, as they do the latitudes of several cities. Most numbers have one band.
 */
#ifndef SMOTE_BANDS_H
#define SMOTE_BANDS_H

#include "synthesis/training.h"

enum {
    MOST_BANDS = 256
};

/*
 * For each training row that has the number, writes its band, which is below MOST_BANDS, or a hash
 * of its special value. Returns the count of distinct numbers.
 */
size_t bands_mark(const Training *training, size_t feature, uint64_t *marks);

#endif
