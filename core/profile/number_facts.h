/* What the role rules ask of a column's numbers, gathered in any order. Start it zeroed. */
#ifndef SMOTE_NUMBER_FACTS_H
#define SMOTE_NUMBER_FACTS_H

#include "value/value.h"

/* Of finite numbers, stored or spelled. Once there is a fraction, the rest is not kept up. */
typedef struct NumberFacts {
    bool has_fraction;
    bool has_date, has_other_than_dates; /* such as 20240229 */
    size_t count, zeros, no_dates;
    int64_t least, most;
    uint64_t checksum; /* tells whether they are all the numbers of their range */
} NumberFacts;

/* `number` is finite, whole and canonical. One past 64 bits counts as the nearest that fits. */
void numbers_add_whole(NumberFacts *facts, SmoteValue number, size_t times);
NumberFacts numbers_merge(NumberFacts all, const NumberFacts *more);

/* Whether so many numbers could count up from 0 or 1, and whether these do. */
bool range_counts_up(int64_t least, int64_t most, size_t count);
bool numbers_count_up(const NumberFacts *numbers);

#endif
