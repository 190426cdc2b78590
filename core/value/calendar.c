#include "value/calendar.h"

/* The sums below start each year in March, so that a leap day is the last of its year. */
enum {
    DAYS_IN_400_YEARS = 146097,
    DAYS_IN_4_YEARS = 1461,
    DAYS_BEFORE_MARCH_2000 = 60,
};

bool date_is_valid(Date date)
{
    static const int DAYS[] = {31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    if (date.year < 0 || date.year > 9999 || date.month < 1 || date.month > 12 || date.day < 1 ||
        date.day > DAYS[date.month - 1])
        return false;
    return date.month != 2 || date.day < 29 ||
           (date.year % 4 == 0 && (date.year % 100 != 0 || date.year % 400 == 0));
}

bool date_is_recent(Date date)
{
    return date.year >= 1900 && date.year <= 2199 && date_is_valid(date);
}

/* From March, the months repeat their lengths in fives, which have 153 days. */
static int days_before(int months_from_march)
{
    return (153 * months_from_march + 2) / 5;
}

int64_t date_instant(Date date)
{
    int years = date.year + 400 - (date.month < 3); /* from the year -400, to stay above 0 */
    int days = years * 365 + years / 4 - years / 100 + years / 400 +
               days_before((date.month + 9) % 12) + date.day - 1;
    return (days - 6 * DAYS_IN_400_YEARS + DAYS_BEFORE_MARCH_2000) * DAY_TICKS;
}

Date date_at(int64_t instant)
{
    int64_t from_march = instant / DAY_TICKS - (instant % DAY_TICKS < 0) - DAYS_BEFORE_MARCH_2000;
    unsigned days = (unsigned)floor_remainder(from_march, DAYS_IN_400_YEARS);
    int year = 2000 + (int)((from_march - days) / DAYS_IN_400_YEARS) * 400;
    /* In quarter days all centuries are equally long, and so are all years of a century. */
    unsigned quarters = 4 * days + 3;
    year += (int)(quarters / DAYS_IN_400_YEARS) * 100;
    quarters = quarters % DAYS_IN_400_YEARS | 3;
    year += (int)(quarters / DAYS_IN_4_YEARS);
    int day = (int)(quarters % DAYS_IN_4_YEARS / 4), months = (5 * day + 2) / 153;
    return (Date){year + (months >= 10), (months + 2) % 12 + 1, day - days_before(months) + 1};
}

/* The least numbers of 8, 12 and 14 digits. */
static const int64_t WITH_DAY = 10000000, WITH_MINUTE = 100000000000, WITH_SECOND = 10000000000000;

bool instant_from_digits(int64_t digits, int64_t *instant)
{
    if (digits <= 0 || digits >= 10 * WITH_SECOND)
        return false;
    int64_t full = digits < WITH_DAY      ? (digits * 100 + 1) * 1000000
                   : digits < WITH_MINUTE ? digits * 1000000
                   : digits < WITH_SECOND ? digits * 100
                                          : digits;
    int64_t day = full / 1000000, clock = full % 1000000;
    Date date = {(int)(day / 10000), (int)(day / 100 % 100), (int)(day % 100)};
    int64_t hour = clock / 10000, minute = clock / 100 % 100, second = clock % 100;
    if (!(date.year == 9999 ? date_is_valid(date) : date_is_recent(date)) || hour > 23 ||
        minute > 59 || second > 59)
        return false;
    *instant = date_instant(date) + ((hour * 60 + minute) * 60 + second) * SECOND_TICKS;
    return true;
}

int64_t instant_as_digits(int64_t instant, int64_t like)
{
    instant += like < WITH_DAY      ? HALF_MONTH_TICKS + DAY_TICKS / 2
               : like < WITH_MINUTE ? DAY_TICKS / 2
               : like < WITH_SECOND ? 30 * SECOND_TICKS
                                    : SECOND_TICKS / 2;
    int64_t day = date_as_number(date_at(instant));
    if (like < WITH_MINUTE)
        return like < WITH_DAY ? day / 100 : day;
    int64_t seconds = floor_remainder(instant, DAY_TICKS) / SECOND_TICKS;
    int64_t minutes = (day * 100 + seconds / 3600) * 100 + seconds / 60 % 60;
    return like < WITH_SECOND ? minutes : minutes * 100 + seconds % 60;
}
