/* The search alone, for Python's ctypes. */
#include "knn/knn.h"
#include "support/memory.h"

typedef struct Request {
    Search search;
    size_t width;
    uint32_t *positions;
} Request;

__attribute__((visibility("default"))) int
bench_search(const double *references, size_t reference_count, const double *queries,
             size_t query_count, size_t width, size_t k, int threads, uint32_t *positions);

static void keep_positions(void *context, size_t query, const Neighbor *neighbors, size_t count)
{
    const Request *request = context;
    for (size_t i = 0; i < count; i++)
        request->positions[query * request->search.k + i] = neighbors[i].position;
}

static void run(SmoteJob *job, void *argument)
{
    Request *request = argument;
    Search *search = &request->search;
    size_t count = SMOTE_MAX(search->references.count, search->queries.count);
    uint32_t *rows = SMOTE_NEW(job, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        rows[i] = (uint32_t)i;
    double *weights = SMOTE_NEW(job, double, request->width);
    for (size_t i = 0; i < request->width; i++)
        weights[i] = 1;

    Metric *metric = SMOTE_NEW(job, Metric, 1);
    *metric = (Metric){.numbers = request->width, .weights = weights};
    search->metric = metric;
    search->references.rows = search->queries.rows = rows;
    search->visit = keep_positions;
    search->context = request;
    knn_search(job, search);
}

/* Writes k positions a query. Pass one matrix twice to leave each row out. Returns 0 or a status.
 */
int bench_search(const double *references, size_t reference_count, const double *queries,
                 size_t query_count, size_t width, size_t k, int threads, uint32_t *positions)
{
    SmoteJob *job = smote_job_new(&(SmoteRuntime){.threads = threads}, NULL);
    if (!job)
        return SMOTE_NO_MEMORY;
    Request request = {.width = width};
    request.positions = positions;
    request.search = (Search){.references = {.numbers = references, .count = reference_count},
                              .queries = {.numbers = queries, .count = query_count},
                              .k = k};
    const SmoteError *error = smote_try(job, run, &request);
    int status = error ? (int)error->status : 0;
    smote_job_free(job);
    return status;
}
