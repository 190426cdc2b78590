/* The inside of a job, for the files of this directory alone. */
#ifndef SMOTE_JOB_STATE_H
#define SMOTE_JOB_STATE_H

#include <locale.h>
#include <setjmp.h>
#include <stdatomic.h>

#include "support/job.h"

enum {
    MESSAGE_CAPACITY = 2048
};

struct SmoteJob {
    SmoteRuntime runtime;
    void *owner;
    locale_t c_locale;

    struct Allocation *newest;
    uint64_t allocations_made;
    size_t bytes_held;

    struct Team *team; /* set while workers run */
    atomic_bool cancelled;
    SmoteProgress progress;
    double started, next_poll;

    jmp_buf *catcher;
    SmoteError error;
    char error_text[MESSAGE_CAPACITY];
    char last_notice[MESSAGE_CAPACITY];
};

/* Asks the host, unless it was asked a moment ago. Returns whether the job is cancelled. */
bool job_poll(SmoteJob *job);
void job_join_workers(SmoteJob *job);

#endif
