/* Exponential backoff from a shortcut that keeps failing to save time. */
#ifndef SMOTE_KNN_BACKOFF_H
#define SMOTE_KNN_BACKOFF_H

#include "support/job.h"

typedef struct Backoff {
    size_t rest; /* left before the next trial; the caller counts it down */
    size_t next_rest;
} Backoff;

/* One futile trial may be chance, and earns no rest. Each further one doubles it, plus `step`. */
static inline void backoff_judge(Backoff *backoff, bool futile, size_t step, size_t most)
{
    backoff->rest = futile ? backoff->next_rest : 0;
    backoff->next_rest = futile ? SMOTE_MIN(2 * backoff->rest + step, most) : 0;
}

#endif
