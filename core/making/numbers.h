/* One number of a new row, which keeps the rules of its own column. */
#ifndef SMOTE_NUMBERS_H
#define SMOTE_NUMBERS_H

#include "rules/rules.h"

/* Exact for any two 64-bit integers, and rounded to the nearest multiple of `step` from `from`. */
static inline int64_t between_integers(int64_t from, int64_t to, double gap, uint64_t step)
{
    uint64_t span = from < to ? (uint64_t)to - (uint64_t)from : (uint64_t)from - (uint64_t)to;
    if (step > 1)
        span /= step;
    unsigned __int128 scaled = (unsigned __int128)span * (uint64_t)(int64_t)(gap * 0x1p63);
    uint64_t offset = (uint64_t)((scaled + (UINT64_C(1) << 62)) >> 63) * SMOTE_MAX(step, 1);
    return (int64_t)(from < to ? (uint64_t)from + offset : (uint64_t)from - offset);
}

static inline double between_reals(double from, double to, double gap)
{
    double span = to - from;
    double real = isfinite(span) ? from + gap * span : from * (1 - gap) + to * gap;
    double least = SMOTE_MIN(from, to), most = SMOTE_MAX(from, to);
    return SMOTE_MAX(least, SMOTE_MIN(real, most));
}

/*
 * These two return NULL where the nearer parent's number must stand: if a parent's is missing or
 * special, or if the rules or the type have no room for the new one.
 */
SmoteValue number_between(const Column *column, const ColumnRules *rules, SmoteValue from,
                          SmoteValue to, double gap);
SmoteValue number_moved(const Column *column, const ColumnRules *rules, SmoteValue from,
                        double offset);

/* Whether a number is a quantity: neither missing nor special. */
bool number_is_ordinary(const ColumnRules *rules, SmoteValue number);

/* The nearest number that the rules allow. */
SmoteValue number_nearest(const ColumnRules *rules, SmoteValue number);

#endif
