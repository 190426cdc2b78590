#include "support/threads.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "support/job_state.h"

/* Starting and joining a thread costs about a tenth of this. */
static const double NANOSECONDS_WORTH_A_WORKER = 1e6;
static const long WAIT_NANOSECONDS = 2000000;

typedef struct Member {
    struct Team *team;
    pthread_t thread;
    int number;
} Member;

typedef struct Team {
    SmoteJob *job;
    SmoteTask *run;
    void *context;
    size_t tasks;
    int64_t done_before, units; /* of the phase */
    atomic_size_t next_task;

    pthread_mutex_t lock;
    pthread_cond_t member_finished;
    int started, finished;
    Member members[SMOTE_MAX_THREADS];
} Team;

int smote_available_cores(void)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        cores = CPU_COUNT(&allowed);
#endif
    return (int)SMOTE_MAX(1, SMOTE_MIN(cores, SMOTE_MAX_THREADS));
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

static void take_tasks(Team *team, int worker)
{
    while (!smote_stopping(team->job, worker)) {
        size_t task = atomic_fetch_add(&team->next_task, 1);
        if (task >= team->tasks)
            return;
        if (worker == 0)
            team->job->progress.done =
                team->done_before +
                (int64_t)((double)team->units * (double)task / (double)team->tasks);
        team->run(team->context, task, worker);
    }
}

static void *member_main(void *argument)
{
    Member *member = argument;
    Team *team = member->team;
    take_tasks(team, member->number);
    pthread_mutex_lock(&team->lock);
    team->finished++;
    pthread_cond_signal(&team->member_finished);
    pthread_mutex_unlock(&team->lock);
    return NULL;
}

/* Members inherit a full signal mask, so the host's handlers run on its own thread alone. */
static void start_members(Team *team, int count)
{
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    for (; team->started < count; team->started++) {
        Member *member = &team->members[team->started];
        *member = (Member){.team = team, .number = team->started + 1};
        if (pthread_create(&member->thread, NULL, member_main, member) != 0)
            break; /* the others take its share */
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

static bool members_finish_soon(Team *team)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += WAIT_NANOSECONDS;
    deadline.tv_sec += deadline.tv_nsec / 1000000000;
    deadline.tv_nsec %= 1000000000;

    pthread_mutex_lock(&team->lock);
    if (team->finished < team->started)
        pthread_cond_timedwait(&team->member_finished, &team->lock, &deadline);
    bool all_finished = team->finished == team->started;
    pthread_mutex_unlock(&team->lock);
    return all_finished;
}

void job_join_workers(SmoteJob *job)
{
    Team *team = job->team;
    if (!team)
        return;
    for (int i = 0; i < team->started; i++)
        pthread_join(team->members[i].thread, NULL);
    pthread_cond_destroy(&team->member_finished);
    pthread_mutex_destroy(&team->lock);
    job->team = NULL;
}

void smote_parallel_advancing(SmoteJob *job, int64_t units, int workers, size_t tasks,
                              SmoteTask *run, void *context)
{
    Team team = {.job = job,
                 .run = run,
                 .context = context,
                 .tasks = tasks,
                 .done_before = job->progress.done,
                 .units = units,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .member_finished = PTHREAD_COND_INITIALIZER};

    job->team = &team;
    if (workers > 1 && tasks > 1)
        start_members(&team, (int)SMOTE_MIN((size_t)workers, tasks) - 1);

    take_tasks(&team, 0);
    /* Blocking in a join would leave nobody to notice a cancel. */
    while (!members_finish_soon(&team))
        job_poll(job);
    job_join_workers(job);
    smote_advance(job, team.done_before + units);
}

void smote_parallel(SmoteJob *job, int workers, size_t tasks, SmoteTask *run, void *context)
{
    smote_parallel_advancing(job, 0, workers, tasks, run, context);
}
