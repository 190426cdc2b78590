#include "plots/ticks.h"

#include <math.h>

#include "support/text.h"
#include "value/calendar.h"

enum {
    MINUTE = 60,
    HOUR = 60 * MINUTE,
    DAY = 24 * HOUR,
    LONGEST_MONTH = 31 * DAY
};

static void add_tick(Ticks *ticks, double value, const char *label)
{
    ticks->values[ticks->count] = value;
    ticks->labels[ticks->count++] = label;
}

/* The least of 1, 2 or 5 times a power of ten that is at least `least`. */
static double round_step(double least)
{
    double unit = pow(10, floor(log10(least)));
    return unit * (least <= unit ? 1 : least <= 2 * unit ? 2 : least <= 5 * unit ? 5 : 10);
}

/* With as many digits as tell them apart. */
static Ticks number_ticks(SmoteJob *job, const Axis *axis, double least_step)
{
    double step = round_step(least_step), exponent = floor(log10(least_step));
    double magnitude = floor(log10(fmax(fabs(axis->low), fabs(axis->high))));
    int digits = (int)fmax(magnitude < 7 ? magnitude + 1 : 1, magnitude - exponent + 1);

    Ticks ticks = {0};
    for (double first = ceil(axis->low / step); ticks.count < MAX_TICKS;) {
        double value = (first + (double)ticks.count) * step;
        if (value > axis->high)
            break;
        add_tick(&ticks, value, smote_format(job, "%.*g", digits, value));
    }
    return ticks;
}

static Ticks month_ticks(SmoteJob *job, const Axis *axis, double least_months)
{
    int step = least_months <= 3   ? (int)ceil(least_months)
               : least_months <= 6 ? 6
                                   : 12 * (int)fmax(round_step(least_months / 12), 1);
    Ticks ticks = {0};
    int year = date_at((int64_t)axis->low).year;
    for (int month = year * 12 / step * step; ticks.count < MAX_TICKS; month += step) {
        Date date = {month / 12, month % 12 + 1, 1};
        double value = date_is_valid(date) ? (double)date_instant(date) : INFINITY;
        if (value > axis->high)
            break;
        if (value >= axis->low)
            add_tick(&ticks, value,
                     step < 12 ? smote_format(job, "%04d-%02d", date.year, date.month)
                               : smote_format(job, "%04d", date.year));
    }
    return ticks;
}

/* Midnight is labelled with its date, and any other time with the clock. */
static const char *instant_label(SmoteJob *job, int64_t instant, int step)
{
    Date date = date_at(instant);
    int seconds = (int)(floor_remainder(instant, DAY_TICKS) / SECOND_TICKS);
    if (seconds == 0)
        return smote_format(job, "%04d-%02d-%02d", date.year, date.month, date.day);
    const char *clock = smote_format(job, "%02d:%02d", seconds / HOUR, seconds % HOUR / MINUTE);
    return step < MINUTE ? smote_format(job, "%s:%02d", clock, seconds % MINUTE) : clock;
}

static Ticks date_ticks(SmoteJob *job, const Axis *axis, double least_seconds)
{
    static const int STEPS[] = {1,       2,          5,          15,          30,
                                MINUTE,  2 * MINUTE, 5 * MINUTE, 15 * MINUTE, 30 * MINUTE,
                                HOUR,    3 * HOUR,   6 * HOUR,   12 * HOUR,   DAY,
                                2 * DAY, 4 * DAY,    7 * DAY,    14 * DAY};
    const int *step = STEPS;
    while (step < STEPS + SMOTE_COUNT_OF(STEPS) && *step < least_seconds)
        step++;
    if (step == STEPS + SMOTE_COUNT_OF(STEPS))
        return month_ticks(job, axis, least_seconds / LONGEST_MONTH);
    Ticks ticks = {0};
    int64_t stride = *step * SECOND_TICKS,
            instant = (int64_t)ceil(axis->low / (double)stride) * stride;
    for (; ticks.count < MAX_TICKS && (double)instant <= axis->high; instant += stride)
        add_tick(&ticks, (double)instant, instant_label(job, instant, *step));
    return ticks;
}

static bool is_in_calendar(double instant)
{
    return fabs(instant) < 0x1p62 && date_is_valid(date_at((int64_t)instant));
}

Ticks choose_ticks(SmoteJob *job, const Axis *axis)
{
    double least_step = half_span(axis) / 3.25;
    if (axis->of_dates && is_in_calendar(axis->low) && is_in_calendar(axis->high))
        return date_ticks(job, axis, least_step / (double)SECOND_TICKS);
    return number_ticks(job, axis, least_step);
}
