#include "value/iso_time.h"

#include <stb/stb_sprintf.h>
#include <time.h>

#include "value/spelling.h"

static const int64_t SECOND = 1000000;
static const int64_t UNIX_SECONDS_AT_2000 = 946684800;

enum {
    SECONDS_PER_DAY = 86400,
    MAX_FRACTION_DIGITS = 9
};

typedef struct Scanner {
    const char *at, *end;
} Scanner;

static bool take(Scanner *scanner, char character)
{
    bool found = scanner->at < scanner->end && *scanner->at == character;
    scanner->at += found;
    return found;
}

static inline bool take_number(Scanner *scanner, int digits, int least, int most, int *number)
{
    if (scanner->end - scanner->at < digits)
        return false;
    int sum = 0;
#pragma GCC unroll 4
    for (int i = 0; i < digits; i++) {
        if (!is_digit(scanner->at[i]))
            return false;
        sum = sum * 10 + (scanner->at[i] - '0');
    }
    scanner->at += digits;
    *number = sum;
    return sum >= least && sum <= most;
}

static int days_in_month(int year, int month)
{
    static const int DAYS[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return DAYS[month - 1] + (month == 2 && leap);
}

static bool take_date(Scanner *scanner, IsoTime *time)
{
    return take_number(scanner, 4, 0, 9999, &time->year) && take(scanner, '-') &&
           take_number(scanner, 2, 1, 12, &time->month) && take(scanner, '-') &&
           take_number(scanner, 2, 1, days_in_month(time->year, time->month), &time->day);
}

static bool take_clock(Scanner *scanner, IsoTime *time)
{
    time->has_clock = true;
    if (!take_number(scanner, 2, 0, 23, &time->hour) || !take(scanner, ':') ||
        !take_number(scanner, 2, 0, 59, &time->minute))
        return false;
    time->has_seconds = take(scanner, ':');
    if (!time->has_seconds)
        return true;
    if (!take_number(scanner, 2, 0, 60, &time->second))
        return false;
    if (!take(scanner, '.'))
        return true;
    int digit;
    for (int worth = 100000; take_number(scanner, 1, 0, 9, &digit); worth /= 10) {
        time->microseconds += digit * worth;
        time->fraction_digits++;
    }
    return time->fraction_digits > 0 && time->fraction_digits <= MAX_FRACTION_DIGITS;
}

static bool take_zone(Scanner *scanner, IsoTime *time)
{
    time->zone = smote_bytes(SMOTE_TEXT, scanner->at, (size_t)(scanner->end - scanner->at));
    if (scanner->at == scanner->end || take(scanner, 'Z'))
        return true;
    bool west = take(scanner, '-');
    int hours, minutes = 0;
    if (!(west || take(scanner, '+')) || !take_number(scanner, 2, 0, 23, &hours))
        return false;
    if ((take(scanner, ':') || scanner->at < scanner->end) &&
        !take_number(scanner, 2, 0, 59, &minutes))
        return false;
    time->zone_minutes = (west ? -1 : 1) * (hours * 60 + minutes);
    return true;
}

bool iso_time_parse(SmoteValue text, IsoTime *time)
{
    Scanner scanner = {text.bytes, text.bytes + text.size};
    *time = (IsoTime){.year = 2000, .month = 1, .day = 1, .zone = smote_string("")};
    time->has_date = text.size > 4 && text.bytes[4] == '-';
    if (!time->has_date)
        return take_clock(&scanner, time) && scanner.at == scanner.end;
    if (!take_date(&scanner, time))
        return false;
    if (scanner.at == scanner.end)
        return true;
    time->separator = *scanner.at;
    return (take(&scanner, 'T') || take(&scanner, ' ')) && take_clock(&scanner, time) &&
           take_zone(&scanner, time) && scanner.at == scanner.end;
}

int64_t iso_time_instant(const IsoTime *time)
{
    struct tm fields = {.tm_year = time->year - 1900,
                        .tm_mon = time->month - 1,
                        .tm_mday = time->day,
                        .tm_hour = time->hour,
                        .tm_min = time->minute,
                        .tm_sec = time->second};
    int64_t seconds = timegm(&fields) - UNIX_SECONDS_AT_2000 - (int64_t)time->zone_minutes * 60;
    return seconds * SECOND + time->microseconds;
}

static int64_t resolution(const IsoTime *time)
{
    if (!time->has_seconds)
        return (time->has_clock ? 60 : SECONDS_PER_DAY) * SECOND;
    int64_t step = SECOND;
    for (int digit = 0; digit < time->fraction_digits && step > 1; digit++)
        step /= 10;
    return step;
}

static int64_t floor_remainder(int64_t number, int64_t divisor)
{
    return (number % divisor + divisor) % divisor;
}

size_t iso_time_print(int64_t instant, const IsoTime *like, char text[ISO_TIME_CAPACITY])
{
    int64_t step = resolution(like), local;
    if (__builtin_add_overflow(instant, (int64_t)like->zone_minutes * 60 * SECOND + step / 2,
                               &local) ||
        local < INT64_MIN / 2)
        return 0;
    local -= floor_remainder(local, step);
    int64_t microseconds = floor_remainder(local, SECOND);
    time_t seconds = (local - microseconds) / SECOND + UNIX_SECONDS_AT_2000;
    struct tm at;
    gmtime_r(&seconds, &at);
    int year = at.tm_year + 1900;
    if (year < 0 || year > 9999 ||
        (!like->has_date && (local < 0 || local >= SECONDS_PER_DAY * SECOND)))
        return 0;

    char *end = text;
    if (like->has_date)
        end += stbsp_sprintf(end, "%04d-%02d-%02d", year, at.tm_mon + 1, at.tm_mday);
    if (like->separator)
        *end++ = like->separator;
    if (like->has_clock)
        end += stbsp_sprintf(end, like->has_seconds ? "%02d:%02d:%02d" : "%02d:%02d", at.tm_hour,
                             at.tm_min, at.tm_sec);
    if (like->fraction_digits) {
        stbsp_sprintf(end, ".%06d000", (int)microseconds);
        end += 1 + like->fraction_digits;
    }
    memcpy(end, like->zone.bytes, like->zone.size);
    end[like->zone.size] = '\0';
    return (size_t)(end - text) + like->zone.size;
}
