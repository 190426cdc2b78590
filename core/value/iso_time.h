/* Dates and times in ISO 8601 text, read and written again in the same spelling. */
#ifndef SMOTE_ISO_TIME_H
#define SMOTE_ISO_TIME_H

#include "value/value.h"

enum {
    ISO_TIME_CAPACITY = 40
};

/* 2024-02-29, 13:45, or both with T or a space between; then :SS, a fraction and a zone. */
typedef struct IsoTime {
    int year, month, day, hour, minute, second, microseconds, zone_minutes;
    bool has_date, has_clock, has_seconds;
    char separator;
    int fraction_digits;
    SmoteValue zone; /* as written */
} IsoTime;

bool iso_time_parse(SmoteValue text, IsoTime *time);

/* Microseconds from 2000-01-01 UTC, or from midnight if there is no date. */
int64_t iso_time_instant(const IsoTime *time);

/* The nearest instant that can be spelled as `like` is. Returns 0 outside the years 0 to 9999. */
size_t iso_time_print(int64_t instant, const IsoTime *like, char text[ISO_TIME_CAPACITY]);

#endif
