/* Chooses how to search. docs/search.md describes the methods and proves that they agree. */
#include "knn/knn.h"

#include "knn/method.h"
#include "knn/rotation.h"
#include "support/memory.h"

enum {
    /* Building a tree costs about as much as this many plain queries. */
    FEW_QUERIES = 16,
    FEW_REFERENCES = 24,
};

static Method choose_method(const Search *search)
{
    size_t references = search->references.count, queries = search->queries.count;
    if (queries <= FEW_QUERIES || references <= FEW_REFERENCES || references / 2 <= search->k)
        return METHOD_PLAIN;
    size_t width = search->metric->numbers + search->metric->categories;
    return rotation_is_affordable(width, references, queries) ? METHOD_ROTATED_TREE : METHOD_TREE;
}

void knn_search_by(SmoteJob *job, const Search *search, Method method)
{
    const Kernel *kernel = kernel_choose(job);
    smote_phase(job, "searching for neighbours", (int64_t)search->queries.count);
    Search bounded = *search;
    bounded.k = SMOTE_MIN(search->k, search->references.count);
    if (bounded.k == 0 || search->queries.count == 0) {
        for (size_t query = 0; query < search->queries.count; query++) {
            smote_check_step(job, query);
            search->visit(search->context, query, &(Neighbor){0}, 0);
        }
        return;
    }

    SmoteMark mark = smote_mark(job);
    if (method == METHOD_PLAIN)
        search_plainly(job, &bounded);
    else
        search_tree(job, &bounded, kernel, method == METHOD_ROTATED_TREE);
    smote_release(job, mark);
}

void knn_search(SmoteJob *job, const Search *search)
{
    knn_search_by(job, search, choose_method(search));
}
