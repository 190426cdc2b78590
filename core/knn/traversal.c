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

typedef struct TraversalWorker {
    LeafScanner *scanner;
    uint16_t *lists; /* of queries, for each level of the tree */
} TraversalWorker;

typedef struct Traversal {
    KdOrder batches;
    uint64_t *homes;
    TraversalWorker *states;
} Traversal;

static bool prefers_left(const LeafScanner *scanner, size_t node, size_t query)
{
    const KdOrder *order = &scanner->tree->order;
    if (scanner->homes) {
        size_t first_right = 2 * node + 1;
        while (first_right < order->leaves)
            first_right *= 2;
        return scanner->homes[query] < leaf_start(order, first_right - order->leaves);
    }
    if (!order->axes) /* shells, the inner first */
        return true;
    const QueryBatch *batch = &scanner->batch;
    size_t axis = order->axes[node], width = batch->width;
    const float *left = tree_box(scanner->tree, 2 * node) + axis, *right = left + 2 * width;
    float value = batch->coordinates[query * width + axis];
    float off_centre = fabsf(value - left[0]) - fabsf(value - right[0]);
    float wider = left[width] - right[width];
    /* Between two boxes that both touch a value, the narrower is the better start. */
    return batch->farthest ? off_centre + wider > 0 : off_centre < 0.999F * wider;
}

/* Searches under `node`. `spare` has room for a list at each deeper level. */
static void search_subtree(LeafScanner *scanner, size_t node, const uint16_t *queries, size_t count,
                           uint16_t *spare)
{
    const KdTree *tree = scanner->tree;
    if (!count || pace_stopping(&scanner->pace, count * scanner->batch.width))
        return;
    count = tree->embedding->kernel->test_box(&scanner->batch, tree_box(tree, node), queries, count,
                                              spare);
    if (!count)
        return;
    if (node >= tree->order.leaves) {
        scan_leaf(scanner, node - tree->order.leaves, spare, count);
        return;
    }
    size_t first = 2 * node + !prefers_left(scanner, node, spare[count / 2]);
    search_subtree(scanner, first, spare, count, spare + count);
    search_subtree(scanner, first ^ 1, spare, count, spare + count);
}

/* Takes each query to its own best leaf first, and widens its search on the way back up. */
static void search_from_home_leaf(LeafScanner *scanner, size_t node, uint16_t *queries,
                                  size_t count, uint16_t *spare)
{
    size_t leaves = scanner->tree->order.leaves, lefts = 0;
    if (!count)
        return;
    if (node >= leaves) {
        scan_leaf(scanner, node - leaves, queries, count);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        uint16_t query = queries[i];
        queries[i] = queries[lefts];
        queries[lefts] = query;
        lefts += prefers_left(scanner, node, query);
    }
    search_from_home_leaf(scanner, 2 * node, queries, lefts, spare);
    search_from_home_leaf(scanner, 2 * node + 1, queries + lefts, count - lefts, spare);
    search_subtree(scanner, 2 * node + 1, queries, lefts, spare);
    search_subtree(scanner, 2 * node, queries + lefts, count - lefts, spare);
}

static void answer_batch(void *context, size_t batch, int worker)
{
    const Traversal *traversal = context;
    TraversalWorker *state = &traversal->states[worker];
    LeafScanner *scanner = state->scanner;
    size_t first = leaf_start(&traversal->batches, batch);
    size_t count = leaf_start(&traversal->batches, batch + 1) - first;

    scanner->homes = traversal->homes ? traversal->homes + first : NULL;
    scanner_start(scanner, &traversal->batches.cloud, first, count);
    for (size_t i = 0; i < count; i++)
        state->lists[i] = (uint16_t)i;
    search_from_home_leaf(scanner, 1, state->lists, count, state->lists + count);
    scanner_finish(scanner, count);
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
    size_t wave = wave_size(references, queries.count, workers);
    size_t batch = batch_size(search, references->width, wave, workers);
    size_t list_room = batch * ((size_t)tree->order.depth + 1) + BOX_OVERRUN;
    Traversal traversal = {.states = SMOTE_NEW(job, TraversalWorker, (size_t)workers)};
    for (int worker = 0; worker < workers; worker++)
        traversal.states[worker] =
            (TraversalWorker){.scanner = scanner_new(job, search, tree, next_copy, batch, worker),
                              .lists = SMOTE_NEW(job, uint16_t, list_room)};

    PointCloud cloud = cloud_new(job, tree->embedding, wave);
    if (tree->pivots)
        traversal.homes = SMOTE_NEW(job, uint64_t, wave);
    for (size_t first = 0; first < queries.count; first += wave) {
        embed(job, tree->embedding, &search->queries, queries, first,
              SMOTE_MIN(wave, queries.count - first), &cloud);
        if (tree->pivots)
            order_queries_by_pivots(job, tree->pivots, &cloud, traversal.homes);
        traversal.batches =
            tree->order.axes ? kd_order(job, cloud, 1, batch) : kd_order_as_given(cloud, 1, batch);
        smote_parallel_advancing(job, (int64_t)cloud.count, workers, traversal.batches.leaves,
                                 answer_batch, &traversal);
        smote_free(job, traversal.batches.axes);
    }
}
