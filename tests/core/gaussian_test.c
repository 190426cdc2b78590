/* The portable functions, against libm's. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "support/gaussian.h"

enum {
    TRIALS = 100000
};

static double unit(size_t trial)
{
    return random_unit(random_draw(1, trial));
}

static void exp_agrees_with_libm(void **state)
{
    for (size_t i = 0; i < TRIALS; i++) {
        double x = (unit(i) - 0.5) * (i % 2 ? 1400 : 2);
        assert_true(fabs(portable_exp(x) / exp(x) - 1) < 1e-15);
    }
    assert_true(portable_exp(0) == 1 && portable_exp(-800) == 0 && portable_exp(-INFINITY) == 0);
    assert_true(isinf(portable_exp(800)) && isinf(portable_exp(1e9)) && isnan(portable_exp(NAN)));
}

static void log_agrees_with_libm(void **state)
{
    for (size_t i = 0; i < TRIALS; i++) {
        double x = exp((unit(i) - 0.5) * (i % 2 ? 1400 : 2));
        assert_true(fabs(portable_log(x) / log(x) - 1) < 1e-15);
    }
    assert_true(portable_log(1) == 0 && portable_log(0) == -INFINITY && isnan(portable_log(-1)));
}

static void the_quantile_inverts_the_distribution(void **state)
{
    for (size_t i = 0; i < TRIALS; i++) {
        double z = unit(i) * 13 - 8;
        assert_true(fabs(normal_quantile(erfc(-z / sqrt(2)) / 2) - z) < 1e-8);
    }
}

static void draws_have_normal_moments(void **state)
{
    double mean = 0, variance = 0, kurtosis = 0;
    for (size_t i = 0; i < TRIALS; i++) {
        double z = random_gaussian(random_draw(2, i));
        mean += z / TRIALS;
        variance += z * z / TRIALS;
        kurtosis += z * z * z * z / TRIALS;
    }
    assert_true(fabs(mean) < 0.01 && fabs(variance - 1) < 0.02 && fabs(kurtosis - 3) < 0.1);
    assert_true(random_gaussian(0) == -random_gaussian(UINT64_MAX) && random_gaussian(0) > -9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exp_agrees_with_libm),
        cmocka_unit_test(log_agrees_with_libm),
        cmocka_unit_test(the_quantile_inverts_the_distribution),
        cmocka_unit_test(draws_have_normal_moments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
