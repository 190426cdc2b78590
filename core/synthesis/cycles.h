/*
 * A time's place in the week and in the day. A smooth curve through years of orders would spread
 * them over nights and Sundays, so each is drawn as a quantity of its own, after the time itself.
 */
#ifndef SMOTE_CYCLES_H
#define SMOTE_CYCLES_H

#include "synthesis/anchors.h"

typedef enum Cycle {
    CYCLE_NONE,
    CYCLE_WEEK, /* a phase is a day of the week, from 0 to 6 */
    CYCLE_DAY,  /* a phase is the ticks since midnight */
} Cycle;

double cycle_phase(Cycle cycle, double time);

/* The nearest day that has this phase in the week, or the same day at this phase in the day. */
double cycle_move(Cycle cycle, double time, double phase);

/* Whether the search's times, once anchored, range over many cycles and favour some phases. */
bool cycle_shows(Cycle cycle, const AnchorSearch *search, const Anchor *anchor);

#endif
