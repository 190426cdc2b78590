/*
 * Walks the tree with a batch of nearby queries at once. Each box rules out queries one by one,
 * and those that are left share the leaf's blocks while they are in the cache.
 */
#include "knn/backoff.h"
#include "knn/copies.h"
#include "knn/index.h"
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
    const Search *search = scanner->search;
    const Cloud *references = &scanner->tree->partition.cloud;
    size_t first = leaf_start(&walk->batches, batch);
    size_t count = leaf_start(&walk->batches, batch + 1) - first;

    scanner_start(scanner, &walk->batches.cloud, first, count);
    if (walker->backoff.rest > 0) {
        walker->backoff.rest--;
        rank_by_brute_force(search, (Subset){references->positions, references->count},
                            scanner->rankings, count, &scanner->pace);
    } else {
        for (size_t i = 0; i < count; i++)
            walker->lists[i] = (uint16_t)i;
        descend(scanner, 1, walker->lists, count, walker->lists + count);
        bool futile = scanner->offers > count * references->count / 3 * 2;
        backoff_judge(&walker->backoff, futile, FIRST_PLAIN_BATCHES, MOST_PLAIN_BATCHES);
    }
    const Outliers *outliers = &scanner->tree->outliers;
    for (size_t i = 0; i < count && outliers->count > 0; i++)
        ranking_offer(&scanner->rankings[i], outliers->positions, outliers->count);
    scanner_finish(scanner, count);
}

/* Queries are embedded a wave at a time, in a small share of what the references take. */
static size_t wave_size(const Cloud *references, size_t queries, int workers)
{
    size_t bytes = SMOTE_MAX(LEAST_WAVE_BYTES, (size_t)workers * WAVE_BYTES_PER_WORKER);
    size_t most =
        SMOTE_MAX(bytes / (references->width * sizeof(float)) + 1, references->count / 16);
    size_t waves = (queries - 1) / most + 1;
    return (queries - 1) / waves + 1;
}

static size_t batch_size(const Search *search, size_t width, size_t wave, int workers)
{
    size_t bytes = width * sizeof(float) + ranking_room(search) * sizeof(Ranked);
    size_t size = SMOTE_MIN(MOST_BATCH, SMOTE_MAX(BATCH_BYTES / bytes, 8 * (size_t)GROUP));
    size_t share = workers == 1 ? wave : wave / ((size_t)workers * BATCHES_PER_WORKER);
    return SMOTE_MAX(2, SMOTE_MIN(size, share));
}

void search_tree(SmoteJob *job, const Search *search, const Tree *tree, Subset queries)
{
    const Cloud *references = &tree->partition.cloud;
    size_t query_work = ranking_work(search) + references->count * references->width / 128;
    int workers = smote_workers(job, (double)queries.count * (double)query_work);
    size_t wave = wave_size(references, queries.count, workers);
    size_t batch = batch_size(search, references->width, wave, workers);
    size_t list_room = batch * ((size_t)tree->partition.depth + 1) + BOX_OVERRUN;
    const uint32_t *next_copy = skip_excluded_copies(job, search, tree->next_copy);
    Walk walk = {.walkers = SMOTE_NEW(job, Walker, (size_t)workers)};
    for (int worker = 0; worker < workers; worker++)
        walk.walkers[worker] =
            (Walker){.scanner = scanner_new(job, search, tree, next_copy, batch, worker),
                     .lists = SMOTE_NEW(job, uint16_t, list_room)};

    Cloud cloud = cloud_new(job, tree->embedding, wave);
    for (size_t first = 0; first < queries.count; first += wave) {
        embed(job, tree->embedding, &search->queries, queries, first,
              SMOTE_MIN(wave, queries.count - first), &cloud);
        walk.batches = partition_cloud(job, cloud, 1, batch);
        smote_parallel_advancing(job, (int64_t)cloud.count, workers, walk.batches.leaves,
                                 answer_batch, &walk);
        smote_free(job, walk.batches.axes);
    }
}
