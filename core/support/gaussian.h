/*
 * Exponentials, logarithms and normal draws that are the same on every system. Those of libm differ
 * in their last bits, so they must not decide a row. These use only exactly rounded operations.
 */
#ifndef SMOTE_GAUSSIAN_H
#define SMOTE_GAUSSIAN_H

#include "support/random.h"

/* Both are good to about 15 digits, and treat 0, infinities and NaN as libm does. */
double portable_exp(double x);
double portable_log(double x);

/* The z below which the share `p` of a standard normal lies, to 8 digits. `p` is in (0, 1). */
double normal_quantile(double p);

/* Mean 0 and deviation 1, from one draw. */
static inline double random_gaussian(uint64_t draw)
{
    return normal_quantile(((double)(int64_t)(draw >> 12) + 0.5) * 0x1p-52);
}

#endif
