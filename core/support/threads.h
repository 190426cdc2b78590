/*
 * Runs numbered tasks on threads that end with the last of them. A task may not allocate, fail or
 * reach the host: give each worker its scratch space beforehand.
 */
#ifndef SMOTE_THREADS_H
#define SMOTE_THREADS_H

#include "support/job.h"

enum {
    SMOTE_MAX_THREADS = 256
};

/* `worker` is below the count given to smote_parallel(); 0 is the calling thread. */
typedef void SmoteTask(void *context, size_t task, int worker);

/* The workers that about `nanoseconds` of work on one core deserve: 1 for a small job. */
int smote_workers(const SmoteJob *job, double nanoseconds);

/* Returns when every task has run, in any order. If cancelled, joins the workers and fails. */
void smote_parallel(SmoteJob *job, int workers, size_t tasks, SmoteTask *run, void *context);

/* The same, for tasks that together make `units` of the phase's progress. */
void smote_parallel_advancing(SmoteJob *job, int64_t units, int workers, size_t tasks,
                              SmoteTask *run, void *context);

/*
 * The two halves of smote_parallel(). Between them the calling thread may do anything, and return
 * to the host too, but not start other tasks or free what these use.
 */
void smote_start_tasks(SmoteJob *job, int workers, size_t tasks, SmoteTask *run, void *context);
void smote_finish_tasks(SmoteJob *job);

/* A task that can outlast a few milliseconds asks this as it goes, and returns at once if so. */
bool smote_stopping(SmoteJob *job, int worker);

/* The cores that this process may run on. */
int smote_available_cores(void);

#endif
