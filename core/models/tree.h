/*
 * Grows one regression tree on binned rows, choosing each split to reduce the weighted squared
 * error of its targets. With class flags as targets that is Gini impurity. With Newton steps as
 * targets and Hessians as weights it is the gain of gradient boosting.
 */
#ifndef SMOTE_DECISION_TREE_H
#define SMOTE_DECISION_TREE_H

#include "support/pace.h"

enum {
    BIN_COUNT = 256
};

/* A row-major matrix with one byte for each value. */
typedef struct BinnedRows {
    const uint8_t *bins;
    size_t rows, columns;
    /* The last so many columns hold categories, so a split parts one bin from all the others. */
    size_t unordered_columns;
    const uint8_t *transposed; /* the same, column by column, which is quicker to split; or NULL */
} BinnedRows;

typedef struct TreeTargets {
    size_t count;
    /* For each row: its weight, then each of its targets times that weight. */
    const double *values;
    /*
     * If given, a row's targets are flags, of which only number classes[row] is 1. Then `values`
     * holds the weights alone, or is NULL for weights of 1.
     */
    const uint32_t *classes;
} TreeTargets;

/* Zero sets no limit. */
typedef struct TreeLimits {
    size_t leaves;        /* at most, the best splits first; only for one target without classes */
    size_t columns_tried; /* drawn at random for each node; cannot be combined with `leaves` */
    size_t leaf_rows;   /* at least; with unequal weights, this many times the node's mean weight */
    double leaf_weight; /* at least */
    double gain; /* a split must cut the squared error by this many of the node's variances */
} TreeLimits;

/* Rows whose bin in `column` lies within [low, high] go left. */
typedef struct TreeSplit {
    uint32_t column;
    uint8_t low, high;
} TreeSplit;

typedef struct TreeNode {
    TreeSplit split;
    uint32_t left;         /* the right child follows it; 0 in a leaf */
    uint32_t first, count; /* its training rows, as a run of the list given to tree_grow() */
    double mean;           /* of the first target */
} TreeNode;

/* The root is node 0. */
typedef struct DecisionTree {
    TreeNode *nodes;
    size_t node_count;
} DecisionTree;

/* The space in which one worker grows trees, of at most `rows` rows and `targets` targets. */
typedef struct TreeBuilder TreeBuilder;
TreeBuilder *tree_builder_new(SmoteJob *job, size_t rows, size_t columns, size_t targets,
                              const TreeLimits *limits);

typedef struct TreeTraining {
    const BinnedRows *inputs;
    TreeTargets targets;
    uint32_t *rows; /* at least one, each of positive weight; reordered so that a node is a run */
    size_t row_count;
    uint64_t stream; /* draws the columns to try */
} TreeTraining;

/*
 * May run as a task. The nodes are the builder's, and last until it grows another tree. After a
 * cancel the tree is valid but unfinished.
 */
DecisionTree tree_grow(TreeBuilder *builder, const TreeTraining *training, Pace *pace);

static inline bool split_sends_left(TreeSplit split, uint8_t bin)
{
    return (uint8_t)(bin - split.low) <= split.high - split.low;
}

static inline const TreeNode *tree_leaf(const DecisionTree *tree, const uint8_t *row_bins)
{
    const TreeNode *node = tree->nodes;
    while (node->left)
        node =
            &tree->nodes[node->left + !split_sends_left(node->split, row_bins[node->split.column])];
    return node;
}

/* Many rows descend more quickly together than one by one. */
typedef struct TreeDescent {
    const BinnedRows *inputs;
    uint32_t *rows, *spare; /* `row_count` of each; both are overwritten */
    size_t row_count;
    void (*visit)(void *context, const TreeNode *leaf, const uint32_t *rows, size_t count);
    void *context;
} TreeDescent;

/* Visits each leaf that some of the rows reach. May run as a task. */
void tree_descend(const DecisionTree *tree, const TreeDescent *descent, Pace *pace);

#endif
