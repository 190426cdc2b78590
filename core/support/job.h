/*
 * A job is one SQL call. It owns every allocation and thread, so any function may fail, and the
 * host may jump over the core's frames, without cleaning up: smote_job_free() does that.
 *
 * Nothing here may be called on a worker thread; see threads.h for what may.
 */
#ifndef SMOTE_JOB_H
#define SMOTE_JOB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "support/platform.h"

#define SMOTE_PRINTF(format_index) \
    __attribute__((format(PLATFORM_PRINTF, format_index, (format_index) + 1)))
#define SMOTE_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define SMOTE_MIN(a, b) ((a) < (b) ? (a) : (b))
#define SMOTE_MAX(a, b) ((a) > (b) ? (a) : (b))

typedef struct SmoteJob SmoteJob;

typedef enum SmoteStatus {
    SMOTE_BAD_ARGUMENT = 1,
    SMOTE_NO_SUCH_COLUMN,
    SMOTE_AMBIGUOUS_COLUMN,
    SMOTE_BAD_DATA,
    SMOTE_OVER_LIMIT,
    SMOTE_OVER_MEMORY_LIMIT,
    SMOTE_NO_MEMORY,
    SMOTE_INTERRUPTED,
    SMOTE_HOST_ERROR,
} SmoteStatus;

typedef struct SmoteError {
    SmoteStatus status;
    const char *message;
    const char *remedy; /* whole sentences, or NULL */
} SmoteError;

typedef struct SmoteProgress {
    const char *phase;
    int64_t done, total; /* total is 0 when unknown */
    double seconds;      /* since the job began */
} SmoteProgress;

enum {
    SMOTE_PROGRESS_CAPACITY = 96
};

/* Writes, and returns, a line such as "smote: searching for neighbours, 42%". Never fails. */
const char *smote_progress_text(const SmoteProgress *progress, char text[SMOTE_PROGRESS_CAPACITY]);

/* What a job needs from its surroundings. Callbacks run on the calling thread and may be NULL. */
typedef struct SmoteRuntime {
    int threads;         /* at least 1 */
    size_t memory_limit; /* in bytes; 0 for none */
    /* A count of bytes for the jobs of one connection, which then share the limit; or NULL. */
    size_t *memory_in_use;
    /* Called every few milliseconds, perhaps while workers run, so it must return. True cancels. */
    bool (*poll)(SmoteJob *job, const SmoteProgress *progress);
    void (*notice)(SmoteJob *job, const char *message);
    /* Takes errors raised outside smote_try(), and does not return. */
    void (*raise)(SmoteJob *job, const SmoteError *error);
} SmoteRuntime;

/* Returns NULL when out of memory. `owner` is the caller's, for its callbacks. */
SmoteJob *smote_job_new(const SmoteRuntime *runtime, void *owner);
/* Stops any workers and frees everything. Accepts NULL. */
void smote_job_free(SmoteJob *job);
void *smote_job_owner(const SmoteJob *job);

/* For platform_use_locale(). */
PlatformLocale *smote_c_locale(const SmoteJob *job);

/* Separates the cause from the remedy in the format given to smote_fail(). */
#define SMOTE_REMEDY "\x1f"

_Noreturn void smote_fail(SmoteJob *job, SmoteStatus status, const char *format, ...)
    SMOTE_PRINTF(3);
/* Runs `body`. Returns NULL, or the error that ended it, which lasts until the next one. */
const SmoteError *smote_try(SmoteJob *job, void (*body)(SmoteJob *, void *), void *argument);
/* Raises again the error that smote_try() last caught. */
_Noreturn void smote_reraise(SmoteJob *job);

/* A notice that repeats the previous one is dropped, and so are all after the first few. */
void smote_notice(SmoteJob *job, const char *format, ...) SMOTE_PRINTF(2);

/* Names the work that follows. `phase` is a literal, such as "searching for neighbours". */
void smote_phase(SmoteJob *job, const char *phase, int64_t total);
/* Records progress in the phase, and fails if the statement was cancelled. */
void smote_advance(SmoteJob *job, int64_t done);
/* Fails if the statement was cancelled. Costs a clock reading; call it every millisecond or so. */
void smote_check(SmoteJob *job);

/* For loops whose steps are too short to check each one. */
static inline void smote_check_step(SmoteJob *job, size_t step)
{
    if (step % 1024 == 0)
        smote_check(job);
}

#endif
