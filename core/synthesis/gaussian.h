/* Gaussian draws that are the same on every CPU, as those made with libm's log() are not. */
#ifndef SMOTE_GAUSSIAN_H
#define SMOTE_GAUSSIAN_H

#include <math.h>

#include "support/random.h"

/* For x in (0, 1], to eight digits: log m = 2 atanh((m - 1) / (m + 1)), as a series. */
static inline double plain_log(double x)
{
    int exponent;
    double mantissa = frexp(x, &exponent);
    double ratio = (mantissa - 1) / (mantissa + 1), square = ratio * ratio, sum = 0;
    static const double TERMS[] = {2. / 17, 2. / 15, 2. / 13, 2. / 11, 2. / 9,
                                   2. / 7,  2. / 5,  2. / 3,  2};
    for (size_t i = 0; i < SMOTE_COUNT_OF(TERMS); i++)
        sum = sum * square + TERMS[i];
    return sum * ratio + exponent * M_LN2;
}

/* Mean 0 and deviation 1, by Marsaglia's polar method. */
static inline double random_gaussian(uint64_t draw)
{
    for (;; draw = random_draw(draw, 0)) {
        double x = ((int32_t)draw + 0.5) * 0x1p-31, y = ((int32_t)(draw >> 32) + 0.5) * 0x1p-31;
        double square = x * x + y * y;
        if (square < 1)
            return x * sqrt(-2 * plain_log(square) / square);
    }
}

#endif
