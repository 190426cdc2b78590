#include "value/calendar.h"

/* The sums below start each year in March, so that a leap day is the last of its year. */
enum {
    DAYS_IN_400_YEARS = 146097,
    DAYS_IN_100_YEARS = 36524,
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

/* Takes whole periods from `days`, but at most `most`: the last period has the leap day. */
static int take_periods(int *days, int length, int most)
{
    int periods = *days / length < most ? *days / length : most;
    *days -= periods * length;
    return periods;
}

Date date_at(int64_t instant)
{
    int64_t from_march = instant / DAY_TICKS - (instant % DAY_TICKS < 0) - DAYS_BEFORE_MARCH_2000;
    int days = (int)floor_remainder(from_march, DAYS_IN_400_YEARS);
    int year = 2000 + (int)((from_march - days) / DAYS_IN_400_YEARS) * 400;
    year += take_periods(&days, DAYS_IN_100_YEARS, 3) * 100;
    year += take_periods(&days, DAYS_IN_4_YEARS, 24) * 4;
    year += take_periods(&days, 365, 3);
    int months = (5 * days + 2) / 153;
    return (Date){year + (months >= 10), (months + 2) % 12 + 1, days - days_before(months) + 1};
}

bool date_from_number(int64_t number, Date *date)
{
    int64_t year = number / 10000;
    if ((year < 1900 || year > 2199) && year != 9999)
        return false;
    *date = (Date){(int)year, (int)(number / 100 % 100), (int)(number % 100)};
    return date_is_valid(*date);
}
