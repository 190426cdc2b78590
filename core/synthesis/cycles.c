#include "synthesis/cycles.h"

#include "value/calendar.h"

static const double DAY = (double)DAY_TICKS;
/* Even phases would pass this chi-square about once in 10,000 tables. */
static const double CLEARLY_UNEVEN = 28;

enum {
    WEEK_DAYS = 7,
    PHASE_BINS = WEEK_DAYS,
    LEAST_CYCLES = 2, /* in the mean deviation, so that moving a time hardly changes its rank */
};

static double modulo(double number, double period)
{
    return number - period * floor(number / period);
}

double cycle_phase(Cycle cycle, double time)
{
    return cycle == CYCLE_WEEK ? modulo(floor(time / DAY), WEEK_DAYS) : modulo(time, DAY);
}

double cycle_move(Cycle cycle, double time, double phase)
{
    double shift = phase - cycle_phase(cycle, time);
    return time +
           (cycle == CYCLE_WEEK ? (shift - WEEK_DAYS * rint(shift / WEEK_DAYS)) * DAY : shift);
}

bool cycle_shows(Cycle cycle, const AnchorSearch *search, const Anchor *anchor)
{
    const Column *column = search->column;
    Shift shift = search->population->frame->shifts[column->feature];
    double period = cycle == CYCLE_WEEK ? WEEK_DAYS * DAY : DAY;
    if (column->role != ROLE_TIME || shift.origin || shift.quartered ||
        anchor_error(search, anchor) < LEAST_CYCLES * period)
        return false;
    double counts[PHASE_BINS] = {0}, due = (double)search->row_count / PHASE_BINS, chi_square = 0;
    for (size_t row = 0; row < search->row_count; row++) {
        double ticks = modulo(search->rows[row].numbers[column->feature], period);
        counts[(size_t)fmax(0, fmin(ticks / (period / PHASE_BINS), PHASE_BINS - 1))]++;
    }
    for (size_t bin = 0; bin < PHASE_BINS; bin++)
        chi_square += (counts[bin] - due) * (counts[bin] - due) / due;
    return chi_square > CLEARLY_UNEVEN;
}
