/* Chooses how to search. docs/search.md describes the algorithms and proves that they agree. */
#include "knn/knn.h"

#include "knn/by_value.h"
#include "knn/copies.h"
#include "knn/index.h"
#include "knn/rotation.h"
#include "support/memory.h"

enum {
    /* Building a tree costs about as much as this many queries by brute force. */
    FEW_QUERIES = 16,
    FEW_REFERENCES = 24,
    LEAST_QUERIES_FOR_CLUSTERS = 256,
    MASK_SAMPLE = 256,
};

/* An estimate is enough, since it decides only the speed. */
static size_t estimate_included(const Search *search)
{
    size_t count = search->references.count, step = count / MASK_SAMPLE + 1, included = 0;
    if (!search->excluded)
        return count;
    for (size_t position = 0; position < count; position += step)
        included += !search->excluded[position];
    return SMOTE_MIN(SMOTE_MAX(included, 1) * step, count);
}

static KnnAlgorithm choose_algorithm(const Search *search)
{
    size_t references = estimate_included(search), queries = search->queries.count;
    if (queries <= FEW_QUERIES || references <= FEW_REFERENCES || references / 2 <= search->k)
        return KNN_BRUTE_FORCE;
    size_t width = search->metric->numbers + search->metric->categories;
    return rotation_is_affordable(width, references, queries) ? KNN_ROTATED_TREE : KNN_TREE;
}

static Subset included_references(SmoteJob *job, const Search *search)
{
    if (!search->excluded)
        return (Subset){.count = search->references.count};
    uint32_t *positions = SMOTE_NEW(job, uint32_t, search->references.count);
    size_t count = 0;
    for (uint32_t position = 0; position < search->references.count; position++) {
        smote_check_step(job, position);
        positions[count] = position;
        count += !search->excluded[position];
    }
    return (Subset){positions, count};
}

static void build_trees(SmoteJob *job, KnnIndex *index, const Kernel *kernel, size_t queries,
                        bool may_rotate)
{
    smote_phase(job, "indexing rows for the search", 0);
    Embedding given = {&index->metric, &index->references, index->farthest, .kernel = kernel};
    const Embedding *embedding = embedding_fit(job, &given, index->indexed, may_rotate);
    PointCloud cloud = embed_references(job, embedding, index->indexed);
    index->next_copy = chain_copies(job, embedding, &cloud);
    index->tree = tree_build(job, embedding, cloud, queries);

    if (queries >= LEAST_QUERIES_FOR_CLUSTERS)
        index->clusters = find_tight_clusters(job, index->tree, &index->cluster_count);
    for (size_t i = 0; i < index->cluster_count; i++) {
        Subset members = index->clusters[i].members;
        size_t share = queries * members.count / cloud.count;
        embedding =
            embedding_fit(job, &given, members,
                          may_rotate && rotation_is_affordable(cloud.width, members.count, share));
        index->clusters[i].tree =
            tree_build(job, embedding, embed_references(job, embedding, members), share);
    }
}

static void search_trees(SmoteJob *job, const KnnIndex *index, const Search *search)
{
    const uint32_t *next_copy = skip_excluded_copies(job, search, index->next_copy);
    size_t clusters = index->cluster_count;
    const Subset all = {.count = search->queries.count};
    const Subset *queries =
        clusters ? assign_to_clusters(job, search, index->clusters, clusters) : &all;
    for (size_t i = 0; i <= clusters; i++) {
        SmoteMark mark = smote_mark(job);
        if (queries[i].count > 0)
            search_tree(job, search, i < clusters ? index->clusters[i].tree : index->tree,
                        next_copy, queries[i]);
        smote_release(job, mark);
    }
}

const KnnIndex *knn_index_build(SmoteJob *job, const Search *search, KnnAlgorithm algorithm)
{
    const Kernel *kernel = kernel_choose(job);
    KnnIndex *index = SMOTE_NEW(job, KnnIndex, 1);
    *index = (KnnIndex){.metric = *search->metric,
                        .references = search->references,
                        .farthest = search->farthest,
                        .indexed = included_references(job, search)};
    if (algorithm != KNN_BRUTE_FORCE && index->indexed.count > 0)
        build_trees(job, index, kernel, search->queries.count, algorithm == KNN_ROTATED_TREE);
    return index;
}

/* The index must be of the search's own metric and references. */
static void run_search(SmoteJob *job, const KnnIndex *index, Search search)
{
    size_t queries = search.queries.count;
    search.k = SMOTE_MIN(search.k, search.references.count);
    smote_phase(job, "searching for neighbours", (int64_t)queries);
    if (search.k == 0 || queries == 0) {
        for (size_t query = 0; query < queries; query++) {
            smote_check_step(job, query);
            search.visit(search.context, query, &(Neighbor){0}, 0);
        }
    } else if (index->tree) {
        search_trees(job, index, &search);
    } else {
        search_by_brute_force(job, &search, index->indexed);
    }
}

void knn_search(SmoteJob *job, const Search *search)
{
    SmoteMark mark = smote_mark(job);
    const bool *by_value = choose_by_value(job, search, estimate_included(search));
    if (by_value) {
        search_by_value(job, search, by_value);
    } else {
        Search unmasked = *search;
        unmasked.excluded = NULL; /* the index will lack those already */
        run_search(job, knn_index_build(job, search, choose_algorithm(search)), unmasked);
    }
    smote_release(job, mark);
}

const KnnIndex *knn_index_new(SmoteJob *job, const Metric *metric, const Points *references,
                              size_t expected_queries)
{
    Search search = {.metric = metric, .references = *references};
    search.queries.count = expected_queries;
    return knn_index_build(job, &search, choose_algorithm(&search));
}

void knn_index_search(SmoteJob *job, const KnnIndex *index, const Search *search)
{
    Search whole = *search;
    whole.metric = &index->metric;
    whole.references = index->references;
    whole.farthest = index->farthest;
    SmoteMark mark = smote_mark(job);
    /* If most references are excluded, enough queries repay an index of just the others. */
    size_t included = estimate_included(&whole);
    bool reindex =
        included < whole.references.count / 2 && included / FEW_QUERIES < whole.queries.count;
    if (reindex || choose_by_value(job, &whole, included))
        knn_search(job, &whole);
    else
        run_search(job, index, whole);
    smote_release(job, mark);
}
