/*
 * Walks the tree with a batch of nearby queries at once. Each box rules out queries one by one,
 * and those that are left share the leaf's blocks while they are in the cache.
 */
#include "knn/backoff.h"
#include "knn/exact.h"
#include "knn/method.h"
#include "knn/scan.h"
#include "support/memory.h"

enum {
    MOST_BATCH = 1024,
    BATCH_BYTES = 1 << 18,
    WAVE_BYTES_PER_WORKER = 1 << 20,
    LEAST_WAVE_BYTES = 6 << 20,
    BATCHES_PER_WORKER = 4,
    FIRST_PLAIN_BATCHES = 3,
    MOST_PLAIN_BATCHES = 31,
};

typedef struct Walker {
    Scanner *scanner;
    uint16_t *lists; /* of queries, for each level of the tree */
    Backoff backoff; /* from the tree, in batches, while it nominates most pairs anyway */
} Walker;

typedef struct Walk {
    Partition batches;
    Walker *walkers;
} Walk;

static bool prefers_left(const Scanner *scanner, size_t node, size_t query)
{
    if (!scanner->tree->partition.axes) /* shells, the inner first */
        return true;
    const Batch *batch = &scanner->batch;
    size_t axis = scanner->tree->partition.axes[node], width = batch->width;
    const float *left = tree_box(scanner->tree, 2 * node) + axis, *right = left + 2 * width;
    float value = batch->coordinates[query * width + axis];
    float off_centre = fabsf(value - left[0]) - fabsf(value - right[0]);
    float wider = left[width] - right[width];
    /* Between two boxes that both touch a value, the narrower is the better start. */
    return batch->farthest ? off_centre + wider > 0 : off_centre < 0.999F * wider;
}

/* Searches under `node`. `spare` has room for a list at each deeper level. */
static void sweep(Scanner *scanner, size_t node, const uint16_t *queries, size_t count,
                  uint16_t *spare)
{
    const Tree *tree = scanner->tree;
    if (!count || pace_stopping(&scanner->pace, count * scanner->batch.width))
        return;
    count = tree->embedding->kernel->reach_box(&scanner->batch, tree_box(tree, node), queries,
                                               count, spare);
    if (!count)
        return;
    if (node >= tree->partition.leaves) {
        scan_leaf(scanner, node - tree->partition.leaves, spare, count);
        return;
    }
    size_t first = 2 * node + !prefers_left(scanner, node, spare[count / 2]);
    sweep(scanner, first, spare, count, spare + count);
    sweep(scanner, first ^ 1, spare, count, spare + count);
}

/* Takes each query to its own best leaf first, and widens its search on the way back up. */
static void descend(Scanner *scanner, size_t node, uint16_t *queries, size_t count, uint16_t *spare)
{
    size_t leaves = scanner->tree->partition.leaves, lefts = 0;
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
    descend(scanner, 2 * node, queries, lefts, spare);
    descend(scanner, 2 * node + 1, queries + lefts, count - lefts, spare);
    sweep(scanner, 2 * node + 1, queries, lefts, spare);
    sweep(scanner, 2 * node, queries + lefts, count - lefts, spare);
}

static void answer_batch(void *context, size_t batch, int worker)
{
    const Walk *walk = context;
    Walker *walker = &walk->walkers[worker];
    Scanner *scanner = walker->scanner;
    const Search *search = scanner->tree->embedding->search;
    size_t first = leaf_start(&walk->batches, batch);
    size_t count = leaf_start(&walk->batches, batch + 1) - first;

    scanner_start(scanner, &walk->batches.cloud, first, count);
    if (walker->backoff.rest > 0) {
        walker->backoff.rest--;
        rank_plainly(search, scanner->rankings, scanner->rows, count, &scanner->pace);
    } else {
        for (size_t i = 0; i < count; i++)
            walker->lists[i] = (uint16_t)i;
        descend(scanner, 1, walker->lists, count, walker->lists + count);
        const Outliers *outliers = &scanner->tree->outliers;
        for (size_t i = 0; i < count && outliers->count > 0; i++)
            ranking_offer(search, &scanner->rankings[i], scanner->rows[i], outliers->positions,
                          outliers->count);
        bool futile = scanner->offers > count * search->references.count / 3 * 2;
        backoff_judge(&walker->backoff, futile, FIRST_PLAIN_BATCHES, MOST_PLAIN_BATCHES);
    }
    scanner_finish(scanner, count);
}

/* Queries are embedded a wave at a time, in a small share of what the references take. */
static size_t wave_size(const Embedding *embedding, int workers)
{
    const Search *search = embedding->search;
    size_t bytes = SMOTE_MAX(LEAST_WAVE_BYTES, (size_t)workers * WAVE_BYTES_PER_WORKER);
    size_t most =
        SMOTE_MAX(bytes / (embedding->width * sizeof(float)) + 1, search->references.count / 16);
    size_t waves = (search->queries.count - 1) / most + 1;
    return (search->queries.count - 1) / waves + 1;
}

static size_t batch_size(const Embedding *embedding, size_t wave, int workers)
{
    size_t bytes =
        embedding->width * sizeof(float) + ranking_room(embedding->search) * sizeof(Ranked);
    size_t size = SMOTE_MIN(MOST_BATCH, SMOTE_MAX(BATCH_BYTES / bytes, 8 * (size_t)GROUP));
    size_t share = workers == 1 ? wave : wave / ((size_t)workers * BATCHES_PER_WORKER);
    return SMOTE_MAX(2, SMOTE_MIN(size, share));
}

void search_tree(SmoteJob *job, const Search *search, const Kernel *kernel, bool may_rotate)
{
    smote_phase(job, "indexing rows for the search", 0);
    Embedding embedding = embedding_fit(job, search, kernel, may_rotate);
    Tree tree = tree_build(job, &embedding);

    size_t total = search->queries.count;
    size_t query_work = ranking_work(search) + tree.partition.cloud.count * embedding.width / 128;
    int workers = smote_workers(job, (double)total * (double)query_work);
    size_t wave = wave_size(&embedding, workers);
    size_t batch = batch_size(&embedding, wave, workers);
    size_t list_room = batch * ((size_t)tree.partition.depth + 1) + BOX_OVERRUN;
    Walk walk = {.walkers = SMOTE_NEW(job, Walker, (size_t)workers)};
    for (int worker = 0; worker < workers; worker++)
        walk.walkers[worker] = (Walker){.scanner = scanner_new(job, &tree, batch, worker),
                                        .lists = SMOTE_NEW(job, uint16_t, list_room)};

    Cloud queries = cloud_new(job, &embedding, wave);
    smote_phase(job, "searching for neighbours", (int64_t)total);
    for (size_t first = 0; first < total; first += wave) {
        queries.count = SMOTE_MIN(wave, total - first);
        for (size_t i = 0; i < queries.count; i++)
            queries.positions[i] = (uint32_t)(first + i);
        embed(job, &embedding, &search->queries, &queries);
        walk.batches = partition_cloud(job, queries, 1, batch);
        smote_parallel_advancing(job, (int64_t)queries.count, workers, walk.batches.leaves,
                                 answer_batch, &walk);
        smote_free(job, walk.batches.axes);
    }
}
