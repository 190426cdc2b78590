/* What text looks like, and numbers and times read and written. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "support/random.h"
#include "value/common_spellings.h"
#include "value/meaning.h"
#include "value/spelling.h"

static const int64_t SECOND = SECOND_TICKS, DAY = DAY_TICKS;

/* Each example ends with a bar. */
/* NOLINTBEGIN(bugprone-suspicious-missing-comma): long lists are broken over lines. */
static const char *const EXAMPLES[SPELLING_COUNT] = {
    [SPELLS_NOTHING] = "| \t\r\n|\u00a0 \u00a0|",
    [SPELLS_NULL] = "NA|n/a|Null| NaN |#N/A|<NA>|\\N|#DIV/0!|#WERT!|NaT|",
    [SPELLS_PLACEHOLDER] = "?|-|—|.|missing|0000-00-00|",
    [SPELLS_NONE] = "None|nil|",
    [SPELLS_NUMBER] = "0|-7|+7| 12\u00a0|123456789012345678901234567890|02134|1.|.5|1e5|1.5E-03|"
                      "7,25|,5|1,234.50|1.234,50|1 234|1'234.5|$12|-$.50|12 €|15%|(3.5)|−4|"
                      "1,5E-03|1.234.567|12,34,567|USD 5|5 EUR|R$ 5|$ -|12 kg|5km/h|12.50-|",
    [SPELLS_NUMBER_AND_WORD] = "12 boxes|5 PM|12円|",
    [SPELLS_INFINITY] = "inf|-Infinity|",
    [SPELLS_DATE] = "2024-02-29|0000-01-01|2024-02-29 13:45|2016-12-31T23:59:60Z|"
                    "2024-02-29T13:45:01.123456789+0530|2024-02-29 13:45:01-08|01/02/2024|"
                    "1/2/24 1:45 PM|1.2.2024|2024/02/01|2024-2-1|17-Jan-24|17JAN2024|Sept. 5, 2024|"
                    "Thu, 29 Feb 2024 13:45:00 GMT|Monday, January 1st, 2024|"
                    "2024-02|02/2024|Feb-2024|February 2024|1. 2. 2024|29/Feb/2024:13:45:01 +0000|"
                    "2024-02-29 13:45:01,123|2024-02-29 13:45:01 EST|",
    [SPELLS_CLOCK] = "00:00|23:59:59.5|1:30|12:05 am|",
    [SPELLS_BOOLEAN] = "true|FALSE|",
    [SPELLS_EMAIL] = "a.b+c@example.org|1@example.org|",
    [SPELLS_PHONE] = "+44 20 7946 0958|(202) 555-0100|202-555-0100|020 7946 0958|",
    [SPELLS_UUID] = "123e4567-E89B-42d3-a456-426614174000|",
    [SPELLS_ID] = "H114874|CUST-00042|507f1f77bcf86cd799439011|",
    [SPELLS_JSON] = "{}|[1, 2]|",
    [SPELLS_WORDS] = "$|e5|1e|1e+|0x1F|1,2,3|1.2.3|1.2.10|10.0.0.1|555-12-3456|24:00|13:00 PM|"
                     "2024-13|1234-05|1/2000|Mar-19|2024-02-29T|2024-02-29T13:45+|"
                     "12:00:00.|à|nan%|2023-02-29|13/13/2024|"
                     "shop 12|try 5|4G|11th|12A|(5|1,23,45|250/500|@home|a@b|"
                     "P0042|product12345|",
};
/* NOLINTEND(bugprone-suspicious-missing-comma) */

static void each_example_has_its_spelling(void **state)
{
    (void)state;
    for (Spelling spelling = 0; spelling < SPELLING_COUNT; spelling++) {
        for (const char *at = EXAMPLES[spelling], *end; (end = strchr(at, '|')); at = end + 1) {
            Parsed parsed;
            Spelling found = spelling_of(trimmed(text_between(at, end)), &parsed);
            if (found != spelling)
                fail_msg("\"%.*s\" spells %d, not %d", (int)(end - at), at, found, spelling);
        }
    }
}

static void numbers_are_read_and_written(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        NumberFormat format;
        double means, other;
        const char *other_text;
    } CASES[] = {
        {"$913.02", {DECIMAL_POINT, GROUPING_COMMA, SIGN_NONE, 2}, 913.02, 1113.5, "$1,113.50"},
        {"1.113,02 €", {DECIMAL_COMMA, GROUPING_POINT, SIGN_NONE, 0}, 1113.02, -7.25, "-7,25 €"},
        {"1,914", {DECIMAL_POINT, GROUPING_NONE, SIGN_NONE, 0}, 1914, 1e6, "1,000,000"},
        {"1,914", {DECIMAL_COMMA, GROUPING_NONE, SIGN_NONE, 0}, 1.914, 0.05, "0,05"},
        {"₹1,23,456", {DECIMAL_POINT, GROUPING_INDIAN, SIGN_NONE, 0}, 123456, 1e7, "₹1,00,00,000"},
        {"$5", {DECIMAL_POINT, GROUPING_NONE, SIGN_BRACKETS, 0}, 5, -3, "($3)"},
        {"$-5.00", {DECIMAL_POINT, GROUPING_NONE, SIGN_NONE, 0}, -5, -3, "$-3.00"},
        {"5-", {DECIMAL_POINT, GROUPING_NONE, SIGN_NONE, 0}, -5, 3, "3"},
        {"83.70%", {DECIMAL_POINT, GROUPING_NONE, SIGN_NONE, 0}, 83.7, 0, "0.00%"},
        {"1.5E-03", {DECIMAL_POINT, GROUPING_NONE, SIGN_NONE, 0}, 0.0015, 1250, "1.25E+03"},
        {"007", {DECIMAL_POINT, GROUPING_NONE, SIGN_NONE, 0}, 7, 12, "012"},
        {"1", {DECIMAL_POINT, GROUPING_NONE, SIGN_NONE, 0}, 1, 1e-300, "1e-300"},
    };
    for (size_t i = 0; i < SMOTE_COUNT_OF(CASES); i++) {
        Numeral numeral;
        char text[SPELLING_CAPACITY];
        assert_true(numeral_parse(smote_string(CASES[i].text), &numeral));
        assert_true(smote_as_real(numeral_value(NULL, &numeral, CASES[i].format.decimal)) ==
                    CASES[i].means);
        numeral_print(smote_real(CASES[i].other), &numeral, &CASES[i].format, text);
        assert_string_equal(text, CASES[i].other_text);
    }
}

static void a_fraction_is_seen_past_a_doubles_precision(void **state)
{
    (void)state;
    Numeral numeral;
    numeral_parse(smote_string("999999999999999.9999"), &numeral);
    assert_true(numeral_has_fraction(&numeral, DECIMAL_POINT));
    numeral_parse(smote_string("1.250e2"), &numeral);
    assert_false(numeral_has_fraction(&numeral, DECIMAL_POINT));
    numeral_parse(smote_string("1,250e-2"), &numeral);
    assert_true(numeral_has_fraction(&numeral, DECIMAL_POINT));
}

static TimeText parsed(const char *text)
{
    TimeText time;
    assert_true(time_parse(smote_string(text), &time));
    return time;
}

static int64_t instant_of(const char *text)
{
    TimeText time = parsed(text);
    return time_instant(&time, ORDER_MDY);
}

static void assert_prints(int64_t instant, const char *like, const char *expected)
{
    char text[SPELLING_CAPACITY] = "";
    TimeText time = parsed(like);
    TimeFormat format = {.order = ORDER_MDY};
    time_record_format(&time, &format);
    assert_int_equal(time_print(instant, &time, &format, text), strlen(expected));
    assert_string_equal(text, expected);
}

static void a_time_keeps_its_spelling(void **state)
{
    (void)state;
    int64_t instant = instant_of("2023-09-02 00:05");
    assert_prints(instant, "1/5/24 3:00 PM", "9/2/23 12:05 AM");
    assert_prints(instant, "17-JAN-24", "02-SEP-23");
    assert_prints(instant, "Monday, January 1st, 2024", "Saturday, September 2nd, 2023");
    assert_prints(instant, "Thu, 29 Feb 2024 13:45:00 +0100", "Sat, 02 Sep 2023 01:05:00 +0100");
    assert_int_equal(instant_of("12/31/99 11:59 pm"), -60 * SECOND);
}

static void each_day_follows_the_last(void **state)
{
    (void)state;
    Date date = {0, 1, 1};
    for (int64_t instant = date_instant(date); date.year < 2500; instant += DAY) {
        assert_true(date_instant(date) == instant);
        assert_true(date_as_number(date_at(instant + DAY - 1)) == date_as_number(date));
        date.day++;
        if (!date_is_valid(date))
            date = (Date){date.year + date.month / 12, date.month % 12 + 1, 1};
    }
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
    assert_prints(15 * DAY, "Mar-2019", "Jan-2000");
    assert_prints(16 * DAY, "2019-11", "2000-02");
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
    TimeText like = parsed("2024-01-01 00:00:00.000000000-0930");
    for (uint64_t i = 0; i < 20000; i++) {
        int64_t instant =
            first + (int64_t)random_below(random_draw(1, i), (uint64_t)(last - first));
        char text[SPELLING_CAPACITY] = "";
        time_print(instant, &like, &(TimeFormat){0}, text);
        assert_int_equal(instant_of(text), instant);
    }
}

static void common_times_agree_with_the_rest(void **state)
{
    (void)state;
    for (uint64_t i = 0; i < 20000; i++) {
        const char *like = i % 2 ? "2024-02-29" : "2024-02-29T13:45:00";
        int64_t instant = (int64_t)random_draw(2, i) % (700000 * DAY), read;
        char text[SPELLING_CAPACITY];
        assert_true(common_time_print(instant, smote_string(like), &(TimeFormat){0}, text));
        assert_prints(instant, like, text);
        assert_true(common_time_parse(smote_string(text), &read));
        assert_int_equal(read, instant_of(text));
    }
}

static void common_decimals_agree_with_the_rest(void **state)
{
    (void)state;
    static const char *const LIKES[] = {"0.500", "-12.345", "7.010"};
    for (uint64_t i = 0; i < 20000; i++) {
        SmoteValue like = smote_string(LIKES[i % SMOTE_COUNT_OF(LIKES)]);
        NumberFormat format = {.least_decimals = (int)(i % 4)};
        double number = (double)((int64_t)random_draw(3, i) >> (20 + i % 43)) / 1000;
        char common[SPELLING_CAPACITY], ordinary[SPELLING_CAPACITY];
        Numeral numeral;
        numeral_parse(like, &numeral);
        numeral_print(smote_real(number), &numeral, &format, ordinary);
        assert_int_equal(common_decimal_print(number, like, &format, common), strlen(ordinary));
        assert_string_equal(common, ordinary);

        int64_t whole = (int64_t)number;
        smote_print_integer(whole, ordinary);
        common_decimal_print((double)whole, smote_string("-120"), &(NumberFormat){0}, common);
        assert_string_equal(common, ordinary);
        assert_int_equal(common_integer(smote_string(common)), whole);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_example_has_its_spelling),
        cmocka_unit_test(numbers_are_read_and_written),
        cmocka_unit_test(a_fraction_is_seen_past_a_doubles_precision),
        cmocka_unit_test(a_time_keeps_its_spelling),
        cmocka_unit_test(each_day_follows_the_last),
        cmocka_unit_test(instants_count_from_2000),
        cmocka_unit_test(printing_rounds_to_the_spelling),
        cmocka_unit_test(what_cannot_be_spelled_is_not_printed),
        cmocka_unit_test(any_instant_reads_back),
        cmocka_unit_test(common_times_agree_with_the_rest),
        cmocka_unit_test(common_decimals_agree_with_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
