/* The best split of a tree's node on one feature, by Gini impurity. */
#ifndef SMOTE_SPLIT_H
#define SMOTE_SPLIT_H

#include "models/bins.h"

/* A row of a tree's bootstrap sample, or a test row, of which only the position counts. */
typedef struct Member {
    uint32_t position;
    uint16_t class_number, weight;
} Member;

typedef struct Members {
    Member *items;
    size_t count;
} Members;

/* A number, or the indicator of one level of a category. */
typedef struct Feature {
    uint32_t column;
    bool is_level;
    uint8_t level;
} Feature;

/* Rows whose bin in `column` lies within [low, high] go left. */
typedef struct Split {
    double purity; /* higher is better; 0 for no split */
    uint32_t column;
    uint8_t low, high;
} Split;

typedef struct Splitter {
    const uint8_t *bins;
    size_t columns, class_count;
    uint32_t *histogram;                /* BIN_COUNT × class_count, all zero between calls */
    uint32_t totals[MODEL_MAX_CLASSES]; /* the node's weight in each class */
} Splitter;

Split split_find(const Splitter *splitter, Members node, Feature feature);

#endif
