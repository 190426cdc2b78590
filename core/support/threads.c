#include "support/threads.h"

#include <time.h>

#include "support/job_state.h"

/* Starting and joining a thread costs about a tenth of this. */
static const double NANOSECONDS_WORTH_A_WORKER = 2e5;
static const long WAIT_NANOSECONDS = 2000000;

int smote_available_cores(void)
{
    int cores = platform_core_count();
    return SMOTE_MAX(1, SMOTE_MIN(cores, SMOTE_MAX_THREADS));
}

int smote_workers(const SmoteJob *job, double nanoseconds)
{
    double deserved = SMOTE_MIN(nanoseconds / NANOSECONDS_WORTH_A_WORKER, job->runtime.threads);
    return (int)SMOTE_MAX(1, deserved);
}

bool smote_stopping(SmoteJob *job, int worker)
{
    return worker == 0 ? job_poll(job)
                       : atomic_load_explicit(&job->cancelled, memory_order_relaxed);
}

static bool take_task(SmoteJob *job, int worker)
{
    Team *team = &job->team;
    if (smote_stopping(job, worker))
        return false;
    size_t task = atomic_fetch_add(&team->next_task, 1);
    if (task < team->tasks)
        team->run(team->context, task, worker);
    return task < team->tasks;
}

static void *worker_main(void *argument)
{
    const Worker *thread = argument;
    Team *team = &thread->job->team;
    while (take_task(thread->job, thread->number))
        continue;
    pthread_mutex_lock(&team->lock);
    team->finished++;
    pthread_cond_signal(&team->worker_finished);
    pthread_mutex_unlock(&team->lock);
    return NULL;
}

static void start_workers(SmoteJob *job, int count)
{
    Team *team = &job->team;
    for (; team->started < count; team->started++) {
        Worker *thread = &team->threads[team->started];
        *thread = (Worker){.job = job, .number = team->started + 1};
        if (!platform_start_thread(&thread->handle, worker_main, thread))
            break; /* the others take its share */
    }
}

static bool workers_finish_soon(Team *team)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += WAIT_NANOSECONDS;
    deadline.tv_sec += deadline.tv_nsec / 1000000000;
    deadline.tv_nsec %= 1000000000;

    pthread_mutex_lock(&team->lock);
    if (team->finished < team->started)
        pthread_cond_timedwait(&team->worker_finished, &team->lock, &deadline);
    bool all_finished = team->finished == team->started;
    pthread_mutex_unlock(&team->lock);
    return all_finished;
}

void job_join_workers(SmoteJob *job)
{
    Team *team = &job->team;
    bool cancelled = atomic_exchange(&job->cancelled, true); /* which cuts long tasks short */
    team->next_task = team->tasks;
    for (; team->started > 0; team->started--)
        pthread_join(team->threads[team->started - 1].handle, NULL);
    team->finished = 0;
    job->cancelled = cancelled;
}

void smote_start_tasks(SmoteJob *job, int workers, size_t tasks, SmoteTask *run, void *context)
{
    Team *team = &job->team;
    team->run = run;
    team->context = context;
    team->tasks = tasks;
    team->next_task = 0;
    if (workers > 1 && tasks > 1)
        start_workers(job, (int)SMOTE_MIN((size_t)workers, tasks) - 1);
}

static void finish_advancing(SmoteJob *job, int64_t units)
{
    Team *team = &job->team;
    int64_t done_before = job->progress.done;
    while (take_task(job, 0)) {
        double share = (double)SMOTE_MIN(team->next_task, team->tasks) / (double)team->tasks;
        job->progress.done = done_before + (int64_t)((double)units * share);
    }
    /* Blocking in a join would leave nobody to notice a cancel. */
    while (!workers_finish_soon(team))
        job_poll(job);
    job_join_workers(job);
    smote_advance(job, done_before + units);
}

void smote_finish_tasks(SmoteJob *job)
{
    finish_advancing(job, 0);
}

void smote_parallel_advancing(SmoteJob *job, int64_t units, int workers, size_t tasks,
                              SmoteTask *run, void *context)
{
    smote_start_tasks(job, workers, tasks, run, context);
    finish_advancing(job, units);
}

void smote_parallel(SmoteJob *job, int workers, size_t tasks, SmoteTask *run, void *context)
{
    smote_start_tasks(job, workers, tasks, run, context);
    smote_finish_tasks(job);
}
