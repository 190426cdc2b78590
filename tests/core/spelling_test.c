/* What text looks like, and ISO 8601 times read and written. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "support/random.h"
#include "value/iso_time.h"
#include "value/spelling.h"

static const int64_t SECOND = 1000000, DAY = INT64_C(86400000000);

/* Each example ends with a bar. */
static const char *const EXAMPLES[SPELLING_COUNT] = {
    [SPELLS_NOTHING] = "| \t\r\n|\u00a0 \u00a0|",
    [SPELLS_MISSING] = "NA|n/a|Null| NaN |?|",
    [SPELLS_INTEGER] = "0|-7|+7| 12\u00a0|123456789012345678901234567890|",
    [SPELLS_CODE] = "00|02134|",
    [SPELLS_REAL] = "1.|.5|-0.5|007.5|1e5|1.5E-03|inf|-Infinity|1.234|",
    [SPELLS_DRESSED_NUMBER] = "7,25|,5|1,234.50|1.234,50|1 234|1'234.5|$12|-$.50|12 €|15%|(3.5)|"
                              "−4|1,5E-03|1.234.567|",
    [SPELLS_DATE] = "2024-02-29|0000-01-01|2024-02-29 13:45|2016-12-31T23:59:60Z|"
                    "2024-02-29T13:45:01.123456789+0530|2024-02-29 13:45:01-08|",
    [SPELLS_CLOCK] = "00:00|23:59:59.5|",
    [SPELLS_LOCAL_DATE] = "01/02/2024|1/2/24 13:45|1.2.2024|2024/02/01|2024-2-1|2023-02-29|",
    [SPELLS_BOOLEAN] = "true|FALSE|",
    [SPELLS_JSON] = "{}|[1, 2]|",
    [SPELLS_WORDS] = "-|.|$|e5|1e|1e+|0x1F|12 kg|1,2,3|1.2.3|10.0.0.1|555-12-3456|24:00|1:30|"
                     "2024-02|2024-02-29T|2024-02-29T13:45+|12:00:00.|à|nan%|",
};

static void each_example_has_its_spelling(void **state)
{
    (void)state;
    for (Spelling spelling = 0; spelling < SPELLING_COUNT; spelling++) {
        for (const char *at = EXAMPLES[spelling], *end; (end = strchr(at, '|')); at = end + 1) {
            Spelling found = spelling_of(trimmed(smote_bytes(SMOTE_TEXT, at, (size_t)(end - at))));
            if (found != spelling)
                fail_msg("\"%.*s\" spells %d, not %d", (int)(end - at), at, found, spelling);
        }
    }
}

static IsoTime parsed(const char *text)
{
    IsoTime time;
    assert_true(iso_time_parse(smote_string(text), &time));
    return time;
}

static int64_t instant_of(const char *text)
{
    IsoTime time = parsed(text);
    return iso_time_instant(&time);
}

static void assert_prints(int64_t instant, const char *like, const char *expected)
{
    char text[ISO_TIME_CAPACITY] = "";
    IsoTime time = parsed(like);
    assert_int_equal(iso_time_print(instant, &time, text), strlen(expected));
    assert_string_equal(text, expected);
}

static void instants_count_from_2000(void **state)
{
    (void)state;
    assert_int_equal(instant_of("2000-03-01"), 60 * DAY);
    assert_int_equal(instant_of("1970-01-01T00:00Z"), -10957 * DAY);
    assert_int_equal(instant_of("2000-01-01 05:30:00.25+05:30"), SECOND / 4);
    assert_int_equal(instant_of("1999-12-31T16:00-08"), 0);
    assert_int_equal(instant_of("00:01:01.0000019"), 61 * SECOND + 1);
}

static void printing_rounds_to_the_spelling(void **state)
{
    (void)state;
    assert_prints(-DAY / 2 - 1, "2024-01-01", "1999-12-31");
    assert_prints(-DAY / 2, "2024-01-01", "2000-01-01");
    assert_prints(-4000, "2024-01-01T00:00:00.00-01:00", "1999-12-31T23:00:00.00-01:00");
    assert_prints(90 * SECOND, "12:00", "00:02");
}

static void what_cannot_be_spelled_is_not_printed(void **state)
{
    (void)state;
    assert_prints(DAY - 1, "12:00", "");
    assert_prints(instant_of("9999-12-31T23:00"), "2024-01-01", "");
    assert_prints(INT64_MAX, "2024-01-01", "");
    assert_prints(INT64_MIN, "2024-01-01", "");
}

static void any_instant_reads_back(void **state)
{
    (void)state;
    int64_t first = instant_of("0001-01-01"), last = instant_of("9999-01-01");
    IsoTime like = parsed("2024-01-01 00:00:00.000000000-0930");
    for (uint64_t i = 0; i < 20000; i++) {
        int64_t instant =
            first + (int64_t)random_below(random_draw(1, i), (uint64_t)(last - first));
        char text[ISO_TIME_CAPACITY] = "";
        iso_time_print(instant, &like, text);
        assert_int_equal(instant_of(text), instant);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_example_has_its_spelling),
        cmocka_unit_test(instants_count_from_2000),
        cmocka_unit_test(printing_rounds_to_the_spelling),
        cmocka_unit_test(what_cannot_be_spelled_is_not_printed),
        cmocka_unit_test(any_instant_reads_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
