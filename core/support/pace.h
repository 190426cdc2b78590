/* Lets a task look for a cancel about every millisecond, however uneven its steps are. */
#ifndef SMOTE_PACE_H
#define SMOTE_PACE_H

#include "support/threads.h"

enum {
    WORK_BETWEEN_CHECKS = 1 << 18
};

typedef struct Pace {
    SmoteJob *job;
    int worker;
    size_t work;
} Pace;

/* Counts `work`, in rough nanoseconds. Once true, it stays true. */
static inline bool pace_stopping(Pace *pace, size_t work)
{
    pace->work += work;
    if (pace->work < WORK_BETWEEN_CHECKS)
        return false;
    if (smote_stopping(pace->job, pace->worker))
        return true;
    pace->work = 0;
    return false;
}

#endif
