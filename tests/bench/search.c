/* The search alone, for Python's ctypes. */
#include "knn/knn.h"
#include "support/memory.h"

typedef struct BenchSearch {
    Metric metric;
    Search search;
    uint32_t *positions;
} BenchSearch;

/* Writes the positions of each point's k nearest. Returns 0, or the status of an error. */
__attribute__((visibility("default"))) int bench_search(const double *numbers, size_t width,
                                                        const uint32_t *codes, size_t categories,
                                                        size_t count, size_t k, int threads,
                                                        uint32_t *positions);

static void keep_positions(void *context, size_t query, const Neighbor *neighbors, size_t count)
{
    const BenchSearch *bench = context;
    for (size_t i = 0; i < count; i++)
        bench->positions[query * bench->search.k + i] = neighbors[i].position;
}

static void run(SmoteJob *job, void *argument)
{
    BenchSearch *bench = argument;
    Search *search = &bench->search;
    uint32_t *rows = SMOTE_NEW(job, uint32_t, search->references.count);
    for (size_t i = 0; i < search->references.count; i++)
        rows[i] = (uint32_t)i;
    double *weights = SMOTE_NEW(job, double, bench->metric.numbers);
    for (size_t i = 0; i < bench->metric.numbers; i++)
        weights[i] = 1;
    bench->metric.weights = weights;
    search->references.rows = rows;
    search->queries = search->references;
    knn_search(job, search);
}

int bench_search(const double *numbers, size_t width, const uint32_t *codes, size_t categories,
                 size_t count, size_t k, int threads, uint32_t *positions)
{
    SmoteJob *job = smote_job_new(&(SmoteRuntime){.threads = threads}, NULL);
    if (!job)
        return SMOTE_NO_MEMORY;
    BenchSearch bench = {.metric = {width, categories, .mismatch = 1}};
    bench.positions = positions;
    bench.search = (Search){&bench.metric,
                            {numbers, codes, .count = count},
                            .k = k,
                            .visit = keep_positions,
                            .context = &bench};
    const SmoteError *error = smote_try(job, run, &bench);
    int status = error ? (int)error->status : 0;
    smote_job_free(job);
    return status;
}
