/* Measures every pair, for jobs too small or lopsided to repay a tree. */
#include "knn/exact.h"
#include "knn/method.h"
#include "knn/pace.h"
#include "support/memory.h"

enum {
    MOST_QUERIES_PER_TASK = 16,
    LOOK_AHEAD = 8,
};

typedef struct Plain {
    SmoteJob *job;
    const Search *search;
    size_t queries_per_task;
    Neighbor *rankings[SMOTE_MAX_THREADS];
} Plain;

/* A task's queries share each reference while it is in the cache. */
static void answer_queries(void *context, size_t task, int worker)
{
    const Plain *plain = context;
    const Search *search = plain->search;
    const Points *references = &search->references;
    size_t first = task * plain->queries_per_task, k = search->k;
    size_t count = SMOTE_MIN(plain->queries_per_task, search->queries.count - first);
    Neighbor *rankings = plain->rankings[worker];
    Pace pace = {.job = plain->job, .worker = worker};

    for (size_t i = 0; i < count; i++)
        ranking_start(search, rankings + i * k);
    for (size_t position = 0; position < references->count; position++) {
        if (pace_stopping(&pace, count * distance_work(search->metric)))
            return;
        if (position + LOOK_AHEAD < references->count)
            prefetch_row(search->metric, references, references->rows[position + LOOK_AHEAD]);
        for (size_t i = 0; i < count; i++)
            ranking_offer(search, rankings + i * k, search->queries.rows[first + i],
                          (uint32_t)position);
    }
    for (size_t i = 0; i < count; i++)
        ranking_finish(search, rankings + i * k, first + i);
}

void search_plainly(SmoteJob *job, const Search *search)
{
    size_t queries = search->queries.count;
    double pairs = (double)queries * (double)search->references.count;
    int workers = smote_workers(job, pairs * (double)distance_work(search->metric));
    size_t share = SMOTE_MIN((queries - 1) / (size_t)workers + 1, MOST_QUERIES_PER_TASK);
    Plain plain = {.job = job, .search = search, .queries_per_task = share};
    for (int worker = 0; worker < workers; worker++)
        plain.rankings[worker] = SMOTE_NEW(job, Neighbor, share * search->k);
    smote_parallel(job, workers, (queries - 1) / share + 1, answer_queries, &plain);
}
