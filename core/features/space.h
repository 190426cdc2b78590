/* The distance among some points of a frame, from their own means and deviations. */
#ifndef SMOTE_SPACE_H
#define SMOTE_SPACE_H

#include "features/frame.h"
#include "features/spread.h"

enum {
    SCALE_STANDARD,
    SCALE_NONE
};

#define TAKES_SCALE(path) \
    PARAMETER_AT(path, "scale", CHOICE, .default_text = "standard", CHOICES("standard", "none"))

typedef struct Space {
    Metric metric;
    Spread *spreads; /* one for each number */
    double gain;     /* a power of two, 1 but for extreme magnitudes; see space_distance() */
} Space;

/* Learns from `points`, then calls space_fill_missing() on them. `scale` is the option. */
Space space_learn(Frame *frame, const Points *points, int scale);

/* Replaces each missing number of `points` by the space's mean. */
void space_fill_missing(const Space *space, Frame *frame, const Points *points);

/* The distance that a search's squared distance stands for. */
static inline double space_distance(const Space *space, double squared)
{
    return sqrt(squared) / space->gain;
}

#endif
