/* The Gregorian calendar, without libc: some systems' own refuses years before 1970. */
#ifndef SMOTE_CALENDAR_H
#define SMOTE_CALENDAR_H

#include <stdbool.h>
#include <stdint.h>

/* Times are counted in microseconds from the start of 2000, as in PostgreSQL. */
#define SECOND_TICKS INT64_C(1000000)
#define DAY_TICKS (86400 * SECOND_TICKS)
#define HALF_MONTH_TICKS (15 * DAY_TICKS)

typedef struct Date {
    int year, month, day;
} Date;

/* In the years 0 to 9999. */
bool date_is_valid(Date date);
/* Valid, and in the years 1900 to 2199. Digits that may be no date at all are held to this. */
bool date_is_recent(Date date);
int64_t date_instant(Date date);
/* The day in which an instant lies, which may not be a valid one. */
Date date_at(int64_t instant);

/* Reads 202402, 20240229, 202402291345 or 20240229134500, if it is recent or in the year 9999. */
bool instant_from_digits(int64_t digits, int64_t *instant);
/* The nearest such number that is as long as `like`. It may not be recent. */
int64_t instant_as_digits(int64_t instant, int64_t like);

static inline int64_t date_as_number(Date date)
{
    return (int64_t)date.year * 10000 + (int64_t)date.month * 100 + date.day;
}

/* Among such numbers, these two stand for no date. */
static inline bool number_is_no_date(int64_t number)
{
    return number == 0 || number == 99999999;
}

static inline int64_t floor_remainder(int64_t number, int64_t divisor)
{
    int64_t remainder = number % divisor;
    return remainder < 0 ? remainder + divisor : remainder;
}

#endif
