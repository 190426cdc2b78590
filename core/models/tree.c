/*
 * A tree with a limit on its leaves keeps each leaf's histograms, so that those of the larger child
 * are the parent's less the smaller child's. Any other builds one column's histogram at a time.
 */
#include "models/tree.h"

#include <string.h>

#include "models/split.h"
#include "support/memory.h"
#include "support/random.h"
#include "support/vector.h"

/* A side lighter than this share of its node may be nothing but rounding error. */
static const double LEAST_SHARE = 1e-12;

/* A leaf whose best split is known, and is in its node. */
typedef struct OpenLeaf {
    uint32_t node, slot; /* the slot holds its histograms, if they are kept */
    double gain;
} OpenLeaf;

struct TreeBuilder {
    TreeLimits limits;
    const TreeTraining *training;
    Pace *pace;
    DecisionTree tree;
    OpenLeaf *open;
    size_t open_count;
    double *histograms, *totals, *left;
    uint16_t *bin_counts; /* by column, if histograms are kept */
    uint32_t *spare_rows, *column_order, *class_slots;
};

TreeBuilder *tree_builder_new(SmoteJob *job, size_t rows, size_t columns, size_t targets,
                              const TreeLimits *limits)
{
    size_t leaves = limits->leaves ? limits->leaves : rows + 1, width = 1 + targets;
    size_t histograms = limits->leaves ? limits->leaves * columns : 1;
    /* The smaller child is split first, so few leaves wait at once. */
    size_t open_leaves = limits->leaves ? limits->leaves : 64;
    TreeBuilder *builder = SMOTE_NEW(job, TreeBuilder, 1);
    *builder = (TreeBuilder){.limits = *limits,
                             .tree.nodes = smote_alloc_unzeroed(job, 2 * leaves, sizeof(TreeNode)),
                             .open = SMOTE_NEW(job, OpenLeaf, open_leaves),
                             .histograms = SMOTE_NEW(job, double, width *BIN_COUNT *histograms),
                             .totals = SMOTE_NEW(job, double, width),
                             .left = SMOTE_NEW(job, double, width),
                             .bin_counts = SMOTE_NEW(job, uint16_t, columns),
                             .spare_rows = smote_alloc_unzeroed(job, rows, sizeof(uint32_t)),
                             .column_order = SMOTE_NEW(job, uint32_t, 2 * columns),
                             .class_slots = SMOTE_NEW(job, uint32_t, targets)};
    for (uint32_t i = 0; i < columns; i++)
        builder->column_order[i] = i;
    return builder;
}

/* Returns how many go left. Each side keeps its order, so that reads of the bins move forward. */
static size_t partition(const BinnedRows *inputs, TreeSplit split, uint32_t *rows, size_t count,
                        uint32_t *restrict spare)
{
    BinnedColumn bins = binned_column(inputs, split.column);
    size_t lefts = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        uint32_t row = rows[i];
        rows[lefts] = spare[i - lefts] = row;
        lefts += split_sends_left(split, bins.first[row * bins.stride]);
    }
    memcpy(rows + lefts, spare, (count - lefts) * sizeof *spare);
    return lefts;
}

static SplitSearch search_in(const TreeBuilder *builder, const TreeNode *node)
{
    const TreeTraining *training = builder->training;
    return (SplitSearch){.inputs = training->inputs,
                         .targets = &training->targets,
                         .width = 1 + training->targets.count,
                         .class_slots = builder->class_slots,
                         .rows = training->rows + node->first,
                         .count = node->count,
                         .totals = builder->totals,
                         .left = builder->left,
                         .gain = -1};
}

static bool targets_differ(const SplitSearch *search)
{
    const TreeTargets *targets = search->targets;
    size_t first = search->rows[0], width = search->width;
    for (size_t i = 1; i < search->count; i++) {
        size_t row = search->rows[i];
        if (targets->classes && targets->classes[row] != targets->classes[first])
            return true;
        for (size_t k = 1; !targets->classes && k < width; k++)
            if (targets->values[row * width + k] * targets->values[first * width] !=
                targets->values[first * width + k] * targets->values[row * width])
                return true;
    }
    return false;
}

/* Summed over the targets. */
static double variance_of(const SplitSearch *search)
{
    double squares = search->targets->classes ? search->totals[0] : 0;
    for (size_t i = 0; !search->targets->classes && i < search->count; i++) {
        const double *values = search->targets->values + search->rows[i] * search->width;
        for (size_t k = 1; k < search->width; k++)
            squares += values[k] * values[k] / values[0];
    }
    double variance = squares / search->totals[0];
    for (size_t k = 1; k < search->width; k++)
        variance -= search->totals[k] * search->totals[k];
    return variance;
}

static void swap(uint32_t *a, uint32_t *b)
{
    uint32_t kept = *a;
    *a = *b;
    *b = kept;
}

/* Tries more columns than the limit only while none has split the node. */
static void try_columns(TreeBuilder *builder, SplitSearch *search, uint32_t node)
{
    size_t columns = search->inputs->columns, wanted = builder->limits.columns_tried, tried = 0;
    uint32_t *order = builder->column_order, *swapped_with = order + columns;
    uint64_t stream = random_draw(builder->training->stream, node);
    for (; tried < columns && (!wanted || tried < wanted || search->gain < 0); tried++) {
        if (pace_stopping(builder->pace, 2 * search->count + search->width))
            break;
        size_t skip = wanted ? random_below(random_draw(stream, tried), columns - tried) : 0;
        swapped_with[tried] = (uint32_t)(tried + skip);
        swap(&order[tried], &order[swapped_with[tried]]);
        split_try_column(search, order[tried], builder->histograms);
    }
    /* Undoing the shuffle keeps a tree from depending on those that the builder grew before. */
    while (tried-- > 0)
        swap(&order[tried], &order[swapped_with[tried]]);
}

static double *histograms_in(const TreeBuilder *builder, size_t slot)
{
    return builder->histograms + slot * builder->training->inputs->columns * BIN_COUNT * 2;
}

/* Gives a new leaf its mean, and lists it as open if some split is within the limits. */
static void examine_leaf(TreeBuilder *builder, uint32_t number, uint32_t slot)
{
    const TreeLimits *limits = &builder->limits;
    TreeNode *node = &builder->tree.nodes[number];
    SplitSearch search = search_in(builder, node);
    if (limits->leaves)
        split_sum_histogram(&search, histograms_in(builder, slot), builder->bin_counts[0]);
    else
        split_sum_rows(&search);
    double weight = search.totals[0];
    node->mean = search.totals[1];
    if (node->count < 2 * limits->leaf_rows || !(weight > 0) || !targets_differ(&search))
        return;

    double by_rows = ((double)limits->leaf_rows - 0.5) * weight / node->count;
    search.least_weight = SMOTE_MAX(SMOTE_MAX(by_rows, limits->leaf_weight), weight * LEAST_SHARE);
    if (2 * search.least_weight > weight)
        return;
    if (limits->leaves)
        split_try_histograms(&search, histograms_in(builder, slot), builder->bin_counts);
    else
        try_columns(builder, &search, number);
    double gain = search.gain * weight;
    if (gain < 0 || (limits->gain > 0 && gain <= limits->gain * variance_of(&search)))
        return;
    node->split = search.best;
    builder->open[builder->open_count++] = (OpenLeaf){number, slot, gain};
}

static OpenLeaf take_open_leaf(TreeBuilder *builder)
{
    size_t last = --builder->open_count, chosen = last;
    for (size_t i = 0; builder->limits.leaves && i < last; i++)
        if (builder->open[i].gain > builder->open[chosen].gain)
            chosen = i;
    OpenLeaf leaf = builder->open[chosen];
    builder->open[chosen] = builder->open[last];
    return leaf;
}

static void fill_histograms(const TreeBuilder *builder, uint32_t node, uint32_t slot)
{
    SplitSearch search = search_in(builder, &builder->tree.nodes[node]);
    split_fill_histograms(&search, histograms_in(builder, slot), builder->pace);
}

static void subtract_histograms(const TreeBuilder *builder, uint32_t whole_slot, uint32_t part_slot)
{
    for (size_t j = 0; j < builder->training->inputs->columns; j++) {
        Double2 *whole = (Double2 *)histograms_in(builder, whole_slot) + j * BIN_COUNT;
        const Double2 *part = (Double2 *)histograms_in(builder, part_slot) + j * BIN_COUNT;
        for (size_t bin = 0, bins = builder->bin_counts[j]; bin < bins; bin++)
            whole[bin] -= part[bin];
    }
}

static void split_leaf(TreeBuilder *builder, OpenLeaf leaf)
{
    DecisionTree *tree = &builder->tree;
    TreeNode *parent = &tree->nodes[leaf.node];
    uint32_t lefts = (uint32_t)partition(builder->training->inputs, parent->split,
                                         builder->training->rows + parent->first, parent->count,
                                         builder->spare_rows);
    if (lefts == 0 || lefts == parent->count)
        return; /* subtracted histograms can show a little weight where there is no row */
    uint32_t left = parent->left = (uint32_t)tree->node_count;
    tree->nodes[left] = (TreeNode){.first = parent->first, .count = lefts};
    tree->nodes[left + 1] =
        (TreeNode){.first = parent->first + lefts, .count = parent->count - lefts};
    tree->node_count += 2;

    bool left_is_larger = lefts > parent->count - lefts;
    uint32_t smaller = left + left_is_larger, larger = left + !left_is_larger;
    uint32_t new_slot = (uint32_t)tree->node_count / 2;
    if (builder->limits.leaves) {
        fill_histograms(builder, smaller, new_slot);
        subtract_histograms(builder, leaf.slot, new_slot);
    }
    examine_leaf(builder, larger, leaf.slot);
    examine_leaf(builder, smaller, new_slot);
}

static void count_bins(TreeBuilder *builder)
{
    for (size_t j = 0; j < builder->training->inputs->columns; j++) {
        const Double2 *root = (Double2 *)histograms_in(builder, 0) + j * BIN_COUNT;
        uint16_t bins = BIN_COUNT;
        while (bins > 0 && root[bins - 1][0] == 0)
            bins--;
        builder->bin_counts[j] = bins;
    }
}

DecisionTree tree_grow(TreeBuilder *builder, const TreeTraining *training, Pace *pace)
{
    builder->training = training;
    builder->pace = pace;
    builder->open_count = 0;
    builder->tree.node_count = 1;
    builder->tree.nodes[0] = (TreeNode){.count = (uint32_t)training->row_count};
    size_t most_nodes = SIZE_MAX;
    if (builder->limits.leaves) {
        most_nodes = 2 * builder->limits.leaves - 1;
        fill_histograms(builder, 0, 0);
        count_bins(builder);
    }
    examine_leaf(builder, 0, 0);
    while (builder->open_count > 0 && builder->tree.node_count < most_nodes) {
        OpenLeaf leaf = take_open_leaf(builder);
        if (pace_stopping(pace, builder->tree.nodes[leaf.node].count + training->inputs->columns))
            break;
        split_leaf(builder, leaf);
    }
    return builder->tree;
}

/* Recurses into the smaller side only, so the stack stays shallow however deep the tree. */
static void descend(const DecisionTree *tree, const TreeNode *node, TreeDescent part, Pace *pace)
{
    while (part.row_count > 0 && node->left && !pace_stopping(pace, part.row_count)) {
        TreeDescent sides[2] = {part, part};
        sides[0].row_count =
            partition(part.inputs, node->split, part.rows, part.row_count, part.spare);
        sides[1].rows += sides[0].row_count;
        sides[1].row_count -= sides[0].row_count;
        bool smaller = sides[1].row_count < sides[0].row_count;
        descend(tree, &tree->nodes[node->left + smaller], sides[smaller], pace);
        node = &tree->nodes[node->left + !smaller];
        part = sides[!smaller];
    }
    if (part.row_count > 0 && !node->left)
        part.visit(part.context, node, part.rows, part.row_count);
}

void tree_descend(const DecisionTree *tree, const TreeDescent *descent, Pace *pace)
{
    descend(tree, tree->nodes, *descent, pace);
}
