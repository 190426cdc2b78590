/*
 * Searches the tree with a batch of nearby queries at once. Each node's box rules out some of them,
 * and those that arrive at a leaf share its blocks while they are in the cache.
 */
#include "knn/index.h"
#include "knn/scan.h"
#include "support/memory.h"

enum {
    MOST_BATCH = 1024,
    BATCH_BYTES = 1 << 18,
    WAVE_BYTES_PER_WORKER = 1 << 20,
    LEAST_WAVE_BYTES = 6 << 20,
    BATCHES_PER_WORKER = 4,
};

/* One worker's state. */
typedef struct Walker {
    LeafScanner *scanner;
    const uint64_t *homes; /* of the batch */
    uint16_t *lists;       /* of queries, for each level of the tree */
} Walker;

/* Queries that are embedded together, and sorted by their home leaves. */
typedef struct Wave {
    PointCloud queries;
    uint64_t *homes;
    size_t batches;
    Walker *walkers;
} Wave;

static size_t first_leaf_under(const KdOrder *order, size_t node)
{
    while (node < order->leaves)
        node *= 2;
    return node - order->leaves;
}

static size_t better_child(const Walker *walker, size_t node, size_t query)
{
    const KdTree *tree = walker->scanner->tree;
    const QueryBatch *batch = &walker->scanner->batch;
    if (tree->order.axes)
        return tree_better_child(tree, node, batch->coordinates + query * batch->width);
    return 2 * node + (walker->homes[query] >= first_leaf_under(&tree->order, 2 * node + 1));
}

/* Searches under a node that is `height` above the leaves. `spare` has room for a list a level. */
static void search_subtree(const Walker *walker, size_t node, int height, const uint16_t *queries,
                           size_t count, uint16_t *spare)
{
    LeafScanner *scanner = walker->scanner;
    const KdTree *tree = scanner->tree;
    if (!count || pace_stopping(&scanner->pace, count * scanner->batch.width))
        return;
    /* In many dimensions most queries pass a box, so every other level goes untested. */
    if (height % 2 == 0) {
        count = tree->embedding->kernel->test_box(&scanner->batch, tree_box(tree, node), queries,
                                                  count, spare);
        queries = spare;
        spare += count;
    }
    if (!count)
        return;
    if (height == 0) {
        scan_leaf(scanner, node - tree->order.leaves, queries, count);
        return;
    }
    size_t first = better_child(walker, node, queries[count / 2]);
    search_subtree(walker, first, height - 1, queries, count, spare);
    search_subtree(walker, first ^ 1, height - 1, queries, count, spare);
}

/* Takes each query to its home leaf first, and widens its search on the way back up. */
static void search_from_home_leaf(const Walker *walker, size_t node, int height,
                                  const uint16_t *queries, size_t count, uint16_t *spare)
{
    const KdOrder *order = &walker->scanner->tree->order;
    if (!count)
        return;
    if (height == 0) {
        scan_leaf(walker->scanner, node - order->leaves, queries, count);
        return;
    }
    size_t first_right = first_leaf_under(order, 2 * node + 1), lefts = 0;
    while (lefts < count && walker->homes[queries[lefts]] < first_right)
        lefts++;
    search_from_home_leaf(walker, 2 * node, height - 1, queries, lefts, spare);
    search_from_home_leaf(walker, 2 * node + 1, height - 1, queries + lefts, count - lefts, spare);
    search_subtree(walker, 2 * node + 1, height - 1, queries, lefts, spare);
    search_subtree(walker, 2 * node, height - 1, queries + lefts, count - lefts, spare);
}

static void answer_batch(void *context, size_t batch, int worker)
{
    const Wave *wave = context;
    Walker *walker = &wave->walkers[worker];
    size_t first = batch * wave->queries.count / wave->batches;
    size_t count = (batch + 1) * wave->queries.count / wave->batches - first;

    walker->homes = wave->homes + first;
    scanner_start(walker->scanner, &wave->queries, first, count);
    for (size_t i = 0; i < count; i++)
        walker->lists[i] = (uint16_t)i;
    search_from_home_leaf(walker, 1, walker->scanner->tree->order.depth, walker->lists, count,
                          walker->lists + count);
    scanner_finish(walker->scanner, count);
}

/* Queries are embedded a wave at a time, in a small share of what the references take. */
static size_t wave_size(const PointCloud *references, size_t queries, int workers)
{
    size_t bytes = SMOTE_MAX(LEAST_WAVE_BYTES, (size_t)workers * WAVE_BYTES_PER_WORKER);
    size_t most =
        SMOTE_MAX(bytes / (references->width * sizeof(float)) + 1, references->count / 16);
    /* Wide leaves come from main memory, so they need large batches to share them. */
    most = SMOTE_MAX(
        most, SMOTE_MIN(references->count / 4, MOST_BATCH * BATCHES_PER_WORKER * (size_t)workers));
    size_t waves = (queries - 1) / most + 1;
    return (queries - 1) / waves + 1;
}

static size_t batch_size(const Search *search, size_t width, size_t wave, int workers)
{
    size_t bytes =
        SMOTE_MIN(width, 32) * sizeof(float) + ranking_room(search) * sizeof(NeighborKey);
    size_t size = SMOTE_MIN(MOST_BATCH, SMOTE_MAX(BATCH_BYTES / bytes, 8 * (size_t)GROUP));
    size_t share = workers == 1 ? wave : wave / ((size_t)workers * BATCHES_PER_WORKER);
    return SMOTE_MAX(2, SMOTE_MIN(size, share));
}

void search_tree(SmoteJob *job, const Search *search, const KdTree *tree, const uint32_t *next_copy,
                 Subset queries)
{
    const PointCloud *references = &tree->order.cloud;
    size_t query_work = ranking_work(search) + references->count * references->width / 128;
    int workers = smote_workers(job, (double)queries.count * (double)query_work);
    size_t per_wave = wave_size(references, queries.count, workers);
    size_t per_batch = batch_size(search, references->width, per_wave, workers);
    size_t list_room = per_batch * ((size_t)tree->order.depth + 1) + BOX_OVERRUN;
    Wave wave = {.queries = cloud_new(job, tree->embedding, per_wave),
                 .homes = SMOTE_NEW(job, uint64_t, per_wave),
                 .walkers = SMOTE_NEW(job, Walker, (size_t)workers)};
    for (int worker = 0; worker < workers; worker++)
        wave.walkers[worker] =
            (Walker){.scanner = scanner_new(job, search, tree, next_copy, per_batch, worker),
                     .lists = SMOTE_NEW(job, uint16_t, list_room)};

    for (size_t first = 0; first < queries.count; first += per_wave) {
        size_t count = SMOTE_MIN(per_wave, queries.count - first);
        embed(job, tree->embedding, &search->queries, queries, first, count, &wave.queries);
        tree_sort_queries(job, tree, &wave.queries, wave.homes);
        wave.batches = (count - 1) / per_batch + 1;
        smote_parallel_advancing(job, (int64_t)count, workers, wave.batches, answer_batch, &wave);
    }
}
