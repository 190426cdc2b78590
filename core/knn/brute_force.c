/* Measures every pair, for jobs that would not repay a tree. */
#include "knn/index.h"
#include "support/memory.h"
#include "support/pace.h"

enum {
    MOST_QUERIES_PER_TASK = 16,
    RUN = 64,
};

typedef struct BruteForce {
    SmoteJob *job;
    const Search *search;
    Subset references;
    size_t queries_per_task;
    Ranking **rankings; /* for each worker */
} BruteForce;

/* The queries share each run of references while it is in the cache. */
static void rank_by_brute_force(const Search *search, Subset references, Ranking *rankings,
                                size_t count, Pace *pace)
{
    for (size_t start = 0; start < references.count; start += RUN) {
        uint32_t positions[RUN];
        size_t run = SMOTE_MIN(RUN, references.count - start);
        for (size_t i = 0; i < run; i++) {
            positions[i] = subset_position(references, start + i);
            prefetch_row(search->metric, &search->references,
                         search->references.rows[positions[i]]);
        }
        for (size_t i = 0; i < count; i++) {
            if (pace_stopping(pace, run * distance_work(search->metric)))
                return;
            ranking_offer(&rankings[i], positions, run);
        }
    }
}

static void answer_queries(void *context, size_t task, int worker)
{
    const BruteForce *brute_force = context;
    const Search *search = brute_force->search;
    size_t first = task * brute_force->queries_per_task;
    size_t count = SMOTE_MIN(brute_force->queries_per_task, search->queries.count - first);
    Ranking *rankings = brute_force->rankings[worker];
    Pace pace = {.job = brute_force->job, .worker = worker};

    for (size_t i = 0; i < count; i++)
        ranking_start(&rankings[i], first + i);
    rank_by_brute_force(search, brute_force->references, rankings, count, &pace);
    for (size_t i = 0; i < count && !pace_stopping(&pace, ranking_work(search)); i++)
        ranking_finish(&rankings[i]);
}

void search_by_brute_force(SmoteJob *job, const Search *search, Subset references)
{
    size_t queries = search->queries.count;
    double pairs = (double)queries * (double)references.count;
    int workers = smote_workers(job, pairs * (double)distance_work(search->metric));
    size_t share = SMOTE_MIN((queries - 1) / (size_t)workers + 1, MOST_QUERIES_PER_TASK);
    BruteForce brute_force = {job, search, references, share,
                              SMOTE_NEW(job, Ranking *, (size_t)workers)};
    for (int worker = 0; worker < workers; worker++)
        brute_force.rankings[worker] = rankings_new(job, search, NULL, share);
    smote_parallel_advancing(job, (int64_t)queries, workers, (queries - 1) / share + 1,
                             answer_queries, &brute_force);
}
