/* Numbers as text. stb_sprintf prints a double twice as fast as libc, and knows no locale. */
#include <math.h>

#define STB_SPRINTF_IMPLEMENTATION
#define STB_SPRINTF_NOUNALIGNED
#include <stb/stb_sprintf.h>

#include "support/job_state.h"
#include "support/text.h"

size_t smote_print_integer(int64_t integer, char text[SMOTE_NUMBER_CAPACITY])
{
    /* Its own %lld overflows on the lowest integer. */
    unsigned long long magnitude = integer < 0 ? -(uint64_t)integer : (uint64_t)integer;
    return (size_t)stbsp_sprintf(text, integer < 0 ? "-%llu" : "%llu", magnitude);
}

/*
 * Seventeen digits always read back, but show 71.2833 as 71.283299999999997. Dividing two exact
 * doubles rounds just as reading a decimal does, so this finds the numbers that need only fifteen.
 */
static int digits_needed(double real)
{
    static const double EXACT_POWERS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                          1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                          1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    double magnitude = fabs(real);
    if (!(magnitude < 1e15 && magnitude > 0))
        return 17;
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    int exponent = (int)(bits >> 52) - 1023; /* as ilogb() has it, without the call */
    /* The most decimals that leave fifteen digits; a binary digit is worth just over 0.3 of one. */
    size_t decimals = (size_t)SMOTE_MIN(14 - (exponent * 1233 >> 12), 22);
    decimals -= magnitude * EXACT_POWERS[decimals] >= 1e15;
    double scale = EXACT_POWERS[decimals];
    return rint(magnitude * scale) / scale == magnitude ? 15 : 17;
}

size_t smote_print_real(double real, char text[SMOTE_NUMBER_CAPACITY])
{
    return (size_t)stbsp_sprintf(text, "%.*g", digits_needed(real), real);
}

double smote_parse_real(const SmoteJob *job, const char *text)
{
    return platform_parse_real(text, job->c_locale);
}
