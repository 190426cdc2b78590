#include "knn/tree.h"

#include <string.h>

#include "knn/shells.h"
#include "support/memory.h"
#include "support/pace.h"
#include "support/vector.h"

enum {
    COORDINATES_PER_TASK = 1 << 16,
    /* Of the screen. With fewer coordinates that matter, boxes do better. */
    LEAST_WIDTH_FOR_PIVOTS = 48,
    /* Keeps the unused end of the last block from looking near. */
    PADDING_NORM = 1 << 29,
};

typedef struct LeafPacking {
    SmoteJob *job;
    const KdTree *tree;
    size_t leaves_per_task;
    QuantisedPair *blocks; /* one for each worker */
} LeafPacking;

/* The margin covers the rounding of a point's distance from the centre. */
static void set_extent(float *box, size_t width, size_t axis, double low, double high)
{
    box[axis] = (float)((low + high) / 2);
    box[width + axis] = (float)(SMOTE_MAX(high - box[axis], box[axis] - low) * (1 + 0x1p-20));
}

static void measure_box(const float *points, size_t count, size_t width, float *box)
{
    Float4 *lows = (Float4 *)box, *highs = (Float4 *)(box + width);
    memcpy(lows, points, width * sizeof *box);
    memcpy(highs, points, width * sizeof *box);
    for (size_t point = 0; point < count; point += 2) {
        const Float4 *a = (const Float4 *)(points + point * width);
        const Float4 *b = (const Float4 *)(points + SMOTE_MIN(point + 1, count - 1) * width);
        for (size_t i = 0; i < width / 4; i++) {
            lows[i] = least4(lows[i], least4(a[i], b[i]));
            highs[i] = greatest4(highs[i], greatest4(a[i], b[i]));
        }
    }
    for (size_t axis = 0; axis < width; axis++)
        set_extent(box, width, axis, box[axis], box[width + axis]);
}

static void merge_boxes(const KdTree *tree, size_t node)
{
    size_t width = tree->embedding->width;
    const float *a = tree_box(tree, 2 * node), *b = tree_box(tree, 2 * node + 1);
    for (size_t i = 0; i < width; i++)
        set_extent(tree_box(tree, node), width, i,
                   SMOTE_MIN((double)a[i] - a[width + i], (double)b[i] - b[width + i]),
                   SMOTE_MAX((double)a[i] + a[width + i], (double)b[i] + b[width + i]));
}

/* The value along a node's axis from which its right child is the nearer. */
static float split_value(const KdTree *tree, size_t node)
{
    size_t width = tree->embedding->width;
    const float *left = tree_box(tree, 2 * node) + tree->order.axes[node],
                *right = left + 2 * width;
    /* Of two boxes that both touch a value, the narrower is the better start. */
    float weight = tree->embedding->farthest ? -1 : 0.999F;
    return (left[0] + right[0] + weight * (left[width] - right[width])) / 2;
}

/* Wide points need a finer grid; narrow ones leave more room for queries outside the leaf. */
static float grid_scale(const Embedding *embedding, const float *points, size_t count,
                        const float *centre)
{
    size_t width = embedding->width, scored = embedding->scored_width;
    float most = 0x1p-80F;
    for (const float *point = points; point < points + count * width; point += width) {
        float distance = squared_distance(point, centre, scored);
        most = SMOTE_MAX(most, distance);
    }
    return (scored <= 32 ? 0x1p12F : 0x1p14F) / sqrtf(most);
}

/* Writes one lane of a block, with the signs that make the best score the lowest. */
static void pack_point(const Embedding *embedding, const float *point, const float *centre,
                       float scale, QuantisedPair *lane)
{
    bool farthest = embedding->farthest;
    scale = farthest ? scale : -scale;
    for (size_t i = 0, width = embedding->scored_width; i < width;) {
        QuantisedPair *norm = lane;
        Int4 squares = {0};
        lane += BLOCK;
        for (size_t end = stage_end(i, width); i < end; i += 4, lane += (size_t)2 * BLOCK) {
            Float4 cells = (*(const Float4 *)(point + i) - *(const Float4 *)(centre + i)) * scale;
            Int4 rounded = __builtin_convertvector(cells + ROUNDER - ROUNDER, Int4);
            Short4 quanta = __builtin_convertvector(rounded, Short4);
            lane[0] = ((const QuantisedPair *)&quanta)[0];
            lane[BLOCK] = ((const QuantisedPair *)&quanta)[1];
            squares += rounded * rounded;
        }
        int32_t sum = squares[0] + squares[1] + squares[2] + squares[3];
        *norm = (farthest ? -sum : sum) >> 1;
    }
}

static void pack_codes(const Embedding *embedding, size_t position, uint8_t *lane)
{
    const Points *references = embedding->references;
    for (size_t i = 0; i < compared_bytes(embedding); i++)
        lane[i * BLOCK] = compared_byte(embedding, references, references->rows[position], i);
}

static void pack_leaf(const LeafPacking *packing, size_t leaf, QuantisedPair *block, Pace *pace)
{
    const KdTree *tree = packing->tree;
    const KdOrder *order = &tree->order;
    size_t width = order->cloud.width, start = leaf_start(order, leaf);
    size_t count = leaf_start(order, leaf + 1) - start;
    float *points = order->cloud.coordinates + start * width;
    float *box = tree_box(tree, order->leaves + leaf);
    measure_box(points, count, width, box);
    float scale = tree->scales[leaf] = grid_scale(tree->embedding, points, count, box);

    QuantisedPair *packed = (QuantisedPair *)points;
    for (size_t first = 0; first < count && !pace_stopping(pace, BLOCK * width); first += BLOCK) {
        for (size_t lane = 0; lane < BLOCK; lane++) {
            bool used = first + lane < count;
            const float *point = used ? points + (first + lane) * width : box;
            pack_point(tree->embedding, point, box, scale, block + lane);
            screen_pack_point(&tree->screen, point, lane, block + tree->screen_start,
                              &tree->roundings[leaf]);
            if (used)
                pack_codes(tree->embedding, order->cloud.positions[start + first + lane],
                           (uint8_t *)(block + tree->codes_start) + lane);
            else if (tree->stages > 0)
                block[lane] = PADDING_NORM;
        }
        memcpy(packed, block, tree->block_size * sizeof *block);
        packed += tree->block_size;
    }
}

static void pack_leaves(void *context, size_t task, int worker)
{
    const LeafPacking *packing = context;
    Pace pace = {.job = packing->job, .worker = worker};
    size_t first = task * packing->leaves_per_task;
    size_t end = SMOTE_MIN(first + packing->leaves_per_task, packing->tree->order.leaves);
    for (size_t leaf = first; leaf < end; leaf++)
        pack_leaf(packing, leaf, packing->blocks + (size_t)worker * packing->tree->block_size,
                  &pace);
}

static void pack(SmoteJob *job, KdTree *tree)
{
    size_t width = tree->embedding->width, leaves = tree->order.leaves;
    LeafPacking packing = {.job = job, .tree = tree};
    packing.leaves_per_task = COORDINATES_PER_TASK / (tree->leaf_blocks * BLOCK * width) + 1;
    size_t scored = tree->embedding->scored_width;
    for (size_t start = 0; start < scored; start = stage_end(start, scored), tree->stages++)
        tree->codes_start += stage_size(start, stage_end(start, scored));
    tree->screen_start =
        tree->codes_start + compared_bytes(tree->embedding) * BLOCK / sizeof(QuantisedPair);
    tree->block_size =
        tree->screen_start + screen_block_size(&tree->screen) / sizeof(QuantisedPair);
    int workers = smote_workers(job, (double)(tree->order.cloud.count * width) * 2);
    packing.blocks = SMOTE_NEW(job, QuantisedPair, (size_t)workers * tree->block_size);
    smote_parallel(job, workers, (leaves - 1) / packing.leaves_per_task + 1, pack_leaves, &packing);
    smote_free(job, packing.blocks);
}

/* Small leaves pay where boxes rule out most of them, and keep very wide ones quick to cancel. */
static size_t most_blocks_in_leaf(size_t width)
{
    if (width > 4096)
        return 2;
    return width <= 8 ? MOST_BLOCKS / 2 : MOST_BLOCKS;
}

/* Along an axis that no node splits, a box hardly ever keeps a query out. */
static size_t width_worth_boxing(const KdTree *tree)
{
    size_t width = tree->embedding->width, last = 0;
    if (tree->embedding->farthest)
        return width;
    for (size_t node = 1; tree->order.axes && node < tree->order.leaves; node++)
        last = SMOTE_MAX(last, tree->order.axes[node]);
    return SMOTE_MIN(width, (last / 16 + 1) * 16);
}

const KdTree *tree_build(SmoteJob *job, const Embedding *embedding, PointCloud cloud,
                         size_t expected_queries)
{
    KdTree *tree = SMOTE_NEW(job, KdTree, 1);
    tree->embedding = embedding;
    tree->screen = screen_fit(embedding, &cloud);

    size_t most_blocks = most_blocks_in_leaf(cloud.width);
    tree->leaf_blocks = SMOTE_MIN(most_blocks, (cloud.count - 1) / BLOCK + 1);
    bool shells = !embedding->farthest && order_in_shells(job, &cloud, expected_queries);
    if (!shells && tree->screen.width >= LEAST_WIDTH_FOR_PIVOTS)
        tree->pivots = order_by_pivots(job, embedding->kernel, &cloud, expected_queries);
    tree->order = shells || tree->pivots ? kd_order_as_given(cloud, most_blocks)
                                         : kd_order(job, cloud, most_blocks);
    size_t leaves = tree->order.leaves;
    tree->boxed_width = width_worth_boxing(tree);
    tree->boxes = SMOTE_NEW(job, float, 2 * leaves * 2 * cloud.width);
    tree->splits = SMOTE_NEW(job, float, leaves);
    tree->scales = SMOTE_NEW(job, float, leaves);
    tree->roundings = SMOTE_NEW(job, RoundingErrors, leaves);
    pack(job, tree);
    for (size_t node = leaves - 1; node > 0; node--) {
        smote_check(job);
        merge_boxes(tree, node);
        if (tree->order.axes)
            tree->splits[node] = split_value(tree, node);
    }
    return tree;
}

void tree_sort_queries(SmoteJob *job, const KdTree *tree, const PointCloud *queries,
                       uint64_t *homes)
{
    const KdOrder *order = &tree->order;
    if (tree->pivots) {
        order_queries_by_pivots(job, tree->pivots, queries, homes);
        for (size_t i = 0; i < queries->count; i++)
            homes[i] = leaf_holding(order, homes[i]);
        return;
    }
    memset(homes, 0, queries->count * sizeof *homes);
    if (!order->axes) /* shells are searched from the innermost */
        return;
    /* A run of queries descends a level at a time, so that their loads overlap. */
    for (size_t first = 0; first < queries->count; first += BLOCK) {
        smote_check_step(job, first);
        size_t end = SMOTE_MIN(first + BLOCK, queries->count);
        for (size_t level = 1; level < order->leaves; level *= 2)
            for (size_t i = first; i < end; i++)
                homes[i] = tree_better_child(tree, level + homes[i],
                                             queries->coordinates + i * queries->width) -
                           2 * level;
    }
    sort_cloud(job, queries, homes);
}
