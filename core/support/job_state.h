/* The inside of a job, for the files of this directory alone. */
#ifndef SMOTE_JOB_STATE_H
#define SMOTE_JOB_STATE_H

#include <stdatomic.h>

#include "support/threads.h"

enum {
    MESSAGE_CAPACITY = 2048
};

typedef struct Worker {
    SmoteJob *job;
    pthread_t handle;
    int number;
} Worker;

/* The tasks that were started last, and the threads that help the calling one with them. */
typedef struct Team {
    SmoteTask *run;
    void *context;
    size_t tasks;
    atomic_size_t next_task;

    pthread_mutex_t lock;
    pthread_cond_t worker_finished;
    int started, finished;
    Worker threads[SMOTE_MAX_THREADS];
} Team;

struct SmoteJob {
    SmoteRuntime runtime;
    void *owner;
    PlatformLocale *c_locale;

    struct Allocation *newest;
    uint64_t allocations_made;
    size_t bytes_held;

    Team team;
    atomic_bool cancelled;
    SmoteProgress progress;
    double started, next_poll;

    PlatformJump *catcher;
    SmoteError error;
    char error_text[MESSAGE_CAPACITY];
    char last_notice[MESSAGE_CAPACITY];
    int notices;
};

/* Asks the host, unless it was asked a moment ago. Returns whether the job is cancelled. */
bool job_poll(SmoteJob *job);
/* Drops any tasks that are unfinished. */
void job_join_workers(SmoteJob *job);

#endif
