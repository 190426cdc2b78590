/*
 * Deals rows into the sides of a split, or into folds. Each part gets its share of each class. The
 * rows of a group stay together, and so do copies. Given a column of times, the parts are instead
 * consecutive periods.
 */
#ifndef SMOTE_DEAL_H
#define SMOTE_DEAL_H

#include "sample/sample.h"

typedef struct DealOptions {
    const char *group_by; /* NULL chooses among the group columns, and "" uses none */
    const char *order_by; /* or NULL */
} DealOptions;

#define TAKES_GROUP_BY(deal) PARAMETER_IN(deal, group_by, TEXT)
#define TAKES_ORDER_BY(deal) PARAMETER_IN(deal, order_by, TEXT)

enum {
    /* The sides of a split. */
    PART_TRAIN = 0,
    PART_TEST = 1,
    MAX_FOLDS = 100,
    NO_PART = UINT8_MAX
};

/* What is learned once about the rows, however often they are dealt. */
typedef struct Dealer {
    size_t group_column, order_column; /* or NO_COLUMN */
    uint64_t seed;
    uint32_t *rows; /* in the order of dealing: shuffled, or by time */
    size_t count;
    uint64_t *times;   /* by place in `rows`, if there is an order column */
    uint64_t *bundles; /* by row: equal for rows that stay together, or 0; NULL if none do */
} Dealer;

/* A continuous label must have been replaced by its quantiles. */
Dealer dealer_new(const Sample *sample, const DealOptions *options, int64_t seed);

/*
 * These give each row of `sample` its part, and a dropped row NO_PART. It may lack some of the
 * dealer's rows. Large groups, or many rows of one time, can leave a part empty.
 */
uint8_t *deal_split(const Dealer *dealer, const Sample *sample, double test_size);
/* In time, there is one more part than `folds`: the first is only for training. */
uint8_t *deal_folds(const Dealer *dealer, const Sample *sample, size_t folds);

/* The same rows, with the quantiles of their continuous label as classes. */
Sample *sample_by_quantiles(const Sample *sample);

/* Fails if smote_into over-sampled the table. `use` is such as "split". */
void refuse_oversampled(const Table *table, const char *use);

#endif
