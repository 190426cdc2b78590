/* The round values at which an axis is labelled. */
#ifndef SMOTE_TICKS_H
#define SMOTE_TICKS_H

#include "support/job.h"

typedef struct Axis {
    const char *title;
    double low, high; /* finite, and low < high */
    bool of_dates;    /* its values are microseconds from the start of 2000 */
} Axis;

/* Halved, because the whole of it may overflow. */
static inline double half_span(const Axis *axis)
{
    return axis->high / 2 - axis->low / 2;
}

enum {
    MAX_TICKS = 8
};

typedef struct Ticks {
    size_t count;
    double values[MAX_TICKS];
    const char *labels[MAX_TICKS];
} Ticks;

Ticks choose_ticks(SmoteJob *job, const Axis *axis);

#endif
