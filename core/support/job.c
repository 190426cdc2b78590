#include "support/job.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "support/job_state.h"
#include "support/memory.h"

static const double POLL_SECONDS = 0.002;
/* Each of thousands of partitions may have something to say. */
static const int MOST_NOTICES = 10;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

SmoteJob *smote_job_new(const SmoteRuntime *runtime, void *owner)
{
    SmoteJob *job = calloc(1, sizeof *job);
    if (!job)
        return NULL;
    job->c_locale = platform_new_c_locale();
    if (!job->c_locale) {
        free(job);
        return NULL;
    }
    job->runtime = *runtime;
    job->owner = owner;
    pthread_mutex_init(&job->team.lock, NULL);
    pthread_cond_init(&job->team.worker_finished, NULL);
    job->started = now();
    job->progress.phase = "starting";
    return job;
}

void smote_job_free(SmoteJob *job)
{
    if (!job)
        return;
    /* A host may end a call while workers are making its next rows. */
    job_join_workers(job);
    smote_release(job, 0);
    pthread_cond_destroy(&job->team.worker_finished);
    pthread_mutex_destroy(&job->team.lock);
    platform_free_locale(job->c_locale);
    free(job);
}

void *smote_job_owner(const SmoteJob *job)
{
    return job->owner;
}

PlatformLocale *smote_c_locale(const SmoteJob *job)
{
    return job->c_locale;
}

static void format_message(const SmoteJob *job, char *message, const char *format,
                           va_list arguments)
{
    PlatformLocale *previous = platform_use_locale(job->c_locale);
    vsnprintf(message, MESSAGE_CAPACITY, format, arguments);
    platform_use_locale(previous);
}

void smote_fail(SmoteJob *job, SmoteStatus status, const char *format, ...)
{
    /* The arguments may quote the previous error. */
    char message[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    format_message(job, message, format, arguments);
    va_end(arguments);
    memcpy(job->error_text, message, sizeof message);

    char *remedy = strchr(job->error_text, SMOTE_REMEDY[0]);
    if (remedy)
        *remedy++ = '\0';
    job->error = (SmoteError){status, job->error_text, remedy};
    smote_reraise(job);
}

void smote_reraise(SmoteJob *job)
{
    job_join_workers(job); /* whoever catches this may free what they use */
    if (job->catcher)
        PLATFORM_JUMP(*job->catcher);
    job->runtime.raise(job, &job->error);
    abort();
}

const SmoteError *smote_try(SmoteJob *job, void (*body)(SmoteJob *, void *), void *argument)
{
    PlatformJump here;
    PlatformJump *outer = job->catcher;
    job->catcher = &here;
    if (PLATFORM_SET_JUMP(here)) {
        job->catcher = outer;
        return &job->error;
    }
    body(job, argument);
    job->catcher = outer;
    return NULL;
}

void smote_notice(SmoteJob *job, const char *format, ...)
{
    char message[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    format_message(job, message, format, arguments);
    va_end(arguments);
    if (!job->runtime.notice || job->notices > MOST_NOTICES ||
        strcmp(message, job->last_notice) == 0)
        return;
    memcpy(job->last_notice, message, sizeof message);
    job->runtime.notice(job,
                        job->notices++ < MOST_NOTICES ? message : "further notices are left out");
}

bool job_poll(SmoteJob *job)
{
    if (atomic_load_explicit(&job->cancelled, memory_order_relaxed))
        return true;
    double time = now();
    if (time < job->next_poll || !job->runtime.poll)
        return false;
    job->next_poll = time + POLL_SECONDS;
    job->progress.seconds = time - job->started;
    if (!job->runtime.poll(job, &job->progress))
        return false;
    atomic_store(&job->cancelled, true);
    return true;
}

void smote_check(SmoteJob *job)
{
    if (job_poll(job))
        smote_fail(job, SMOTE_INTERRUPTED, "interrupted");
}

void smote_phase(SmoteJob *job, const char *phase, int64_t total)
{
    job->progress.phase = phase;
    job->progress.total = total;
    smote_advance(job, 0);
}

void smote_advance(SmoteJob *job, int64_t done)
{
    job->progress.done = done;
    smote_check(job);
}

const char *smote_progress_text(const SmoteProgress *progress, char text[SMOTE_PROGRESS_CAPACITY])
{
    bool bounded = progress->total > 0;
    if (!bounded && progress->done == 0)
        snprintf(text, SMOTE_PROGRESS_CAPACITY, "smote: %s", progress->phase);
    else
        snprintf(text, SMOTE_PROGRESS_CAPACITY, "smote: %s, %lld%s", progress->phase,
                 (long long)(bounded ? progress->done * 100 / progress->total : progress->done),
                 bounded ? "%" : " so far");
    return text;
}
