#include "support/gaussian.h"

#include <math.h>

/* The first part has few enough bits that its product with an exponent is exact. */
static const double LN2_HIGH = 0x1.62e42feep-1, LN2_LOW = 0x1.a39ef35793c76p-33;

/* The coefficients start with that of the highest power. */
static inline double polynomial(const double *coefficients, size_t count, double x)
{
    double sum = coefficients[0];
#pragma GCC unroll 16
    for (size_t i = 1; i < count; i++)
        sum = sum * x + coefficients[i];
    return sum;
}

#define POLYNOMIAL(coefficients, x) polynomial(coefficients, SMOTE_COUNT_OF(coefficients), x)

/* exp x = 2^n exp r, where r is small enough for Taylor's series. */
double portable_exp(double x)
{
    static const double SERIES[] = {
        1. / 479001600, 1. / 39916800, 1. / 3628800, 1. / 362880, 1. / 40320, 1. / 5040, 1. / 720,
        1. / 120,       1. / 24,       1. / 6,       1. / 2,      1,          1};
    if (!(fabs(x) < 1000))
        return x < 0 ? 0 : x * INFINITY;
    int power = (int)(x / (LN2_HIGH + LN2_LOW) + copysign(0.5, x));
    return ldexp(POLYNOMIAL(SERIES, x - power * LN2_HIGH - power * LN2_LOW), power);
}

/* log x = n log 2 + 2 atanh((m - 1) / (m + 1)), where x = 2^n m and m is near 1. */
double portable_log(double x)
{
    static const double SERIES[] = {2. / 19, 2. / 17, 2. / 15, 2. / 13, 2. / 11,
                                    2. / 9,  2. / 7,  2. / 5,  2. / 3,  2};
    if (!(x > 0 && x < INFINITY))
        return log(x);
    int power;
    double mantissa = frexp(x, &power);
    if (mantissa < sqrt(0.5)) {
        mantissa *= 2;
        power--;
    }
    double ratio = (mantissa - 1) / (mantissa + 1);
    return power * LN2_HIGH + (ratio * POLYNOMIAL(SERIES, ratio * ratio) + power * LN2_LOW);
}

/* Acklam's rational approximations: one for the middle, and one for the tails. */
double normal_quantile(double p)
{
    static const double MIDDLE_NUMERATOR[] = {-39.69683028665376, 220.9460984245205,
                                              -275.9285104469687, 138.3577518672690,
                                              -30.66479806614716, 2.506628277459239};
    static const double MIDDLE_DENOMINATOR[] = {-54.47609879822406, 161.5858368580409,
                                                -155.6989798598866, 66.80131188771972,
                                                -13.28068155288572, 1};
    static const double TAIL_NUMERATOR[] = {-7.784894002430293e-3, -0.3223964580411365,
                                            -2.400758277161838,    -2.549732539343734,
                                            4.374664141464968,     2.938163982698783};
    static const double TAIL_DENOMINATOR[] = {7.784695709041462e-3, 0.3224671290700398,
                                              2.445134137142996, 3.754408661907416, 1};
    double centered = p - 0.5;
    if (fabs(centered) <= 0.47575) {
        double square = centered * centered;
        return centered * POLYNOMIAL(MIDDLE_NUMERATOR, square) /
               POLYNOMIAL(MIDDLE_DENOMINATOR, square);
    }
    double root = sqrt(-2 * portable_log(SMOTE_MIN(p, 1 - p)));
    return copysign(POLYNOMIAL(TAIL_NUMERATOR, root) / POLYNOMIAL(TAIL_DENOMINATOR, root),
                    centered);
}
