/* Measures every pair, for jobs that would not repay a tree. */
#include "knn/exact.h"
#include "knn/method.h"
#include "support/memory.h"
#include "support/pace.h"

enum {
    MOST_QUERIES_PER_TASK = 16,
    RUN = 64,
};

typedef struct Plain {
    SmoteJob *job;
    const Search *search;
    size_t queries_per_task;
    Ranking *rankings[SMOTE_MAX_THREADS];
    Neighbor *neighbors[SMOTE_MAX_THREADS];
} Plain;

/* The queries share each run of references while it is in the cache. */
void rank_plainly(const Search *search, Ranking *rankings, const uint32_t *query_rows, size_t count,
                  Pace *pace)
{
    const Points *references = &search->references;
    for (size_t start = 0; start < references->count; start += RUN) {
        uint32_t positions[RUN];
        size_t run = SMOTE_MIN(RUN, references->count - start);
        for (size_t i = 0; i < run; i++) {
            positions[i] = (uint32_t)(start + i);
            prefetch_row(search->metric, references, references->rows[start + i]);
        }
        for (size_t i = 0; i < count; i++) {
            if (pace_stopping(pace, run * distance_work(search->metric)))
                return;
            ranking_offer(search, &rankings[i], query_rows[i], positions, run);
        }
    }
}

static void answer_queries(void *context, size_t task, int worker)
{
    const Plain *plain = context;
    const Search *search = plain->search;
    size_t first = task * plain->queries_per_task;
    size_t count = SMOTE_MIN(plain->queries_per_task, search->queries.count - first);
    Ranking *rankings = plain->rankings[worker];
    Pace pace = {.job = plain->job, .worker = worker};

    for (size_t i = 0; i < count; i++)
        ranking_start(search, &rankings[i], first + i);
    rank_plainly(search, rankings, search->queries.rows + first, count, &pace);
    for (size_t i = 0; i < count && !pace_stopping(&pace, ranking_work(search)); i++)
        ranking_finish(search, &rankings[i], plain->neighbors[worker], first + i);
}

void search_plainly(SmoteJob *job, const Search *search)
{
    size_t queries = search->queries.count;
    double pairs = (double)queries * (double)search->references.count;
    int workers = smote_workers(job, pairs * (double)distance_work(search->metric));
    size_t share = SMOTE_MIN((queries - 1) / (size_t)workers + 1, MOST_QUERIES_PER_TASK);
    Plain plain = {.job = job, .search = search, .queries_per_task = share};
    for (int worker = 0; worker < workers; worker++) {
        plain.rankings[worker] = rankings_new(job, search, share);
        plain.neighbors[worker] = SMOTE_NEW(job, Neighbor, search->k);
    }
    smote_parallel_advancing(job, (int64_t)queries, workers, (queries - 1) / share + 1,
                             answer_queries, &plain);
}
