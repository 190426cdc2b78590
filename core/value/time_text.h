/*
 * Dates and times as people write them: 2024-02-29T13:45:00Z, 29.02.2024, 2/29/24 1:45 PM,
 * Thu, 29 Feb 2024, or only Feb 2024. A new one is written by replacing the fields of an old one,
 * so it keeps the rest.
 */
#ifndef SMOTE_TIME_TEXT_H
#define SMOTE_TIME_TEXT_H

#include "value/calendar.h"
#include "value/format.h"
#include "value/scanner.h"

/* In the order in which they are written. */
typedef enum TimeField {
    TIME_WEEKDAY,
    TIME_DATE_1, /* the year, month and day, in the date's order */
    TIME_DATE_2,
    TIME_DATE_3,
    TIME_HOUR,
    TIME_MINUTE,
    TIME_SECOND,
    TIME_FRACTION,
    TIME_MERIDIEM, /* the A or P */
    TIME_FIELD_COUNT
} TimeField;

typedef struct TimeText {
    SmoteValue text;
    struct {
        uint8_t start, size; /* the size is 0 if the field is absent */
        int value;
    } fields[TIME_FIELD_COUNT];
    int zone_minutes;
    unsigned orders;  /* a bit for each DateOrder in which the date exists */
    bool needs_order; /* as 03/04/2024 does; a month's name or a leading year settles it */
} TimeText;

/* `text` is trimmed. */
bool time_parse(SmoteValue text, TimeText *time);

static inline bool time_has(const TimeText *time, TimeField field)
{
    return time->fields[field].size > 0;
}

static inline bool time_allows(const TimeText *time, DateOrder order)
{
    return !time->needs_order || time->orders >> order & 1;
}

/* Adds what this time shows of padding and of months' names. */
void time_record_format(const TimeText *time, TimeFormat *format);

/* These take an order that the time allows. */

/* Microseconds from 2000-01-01 UTC, or from midnight if there is no date. */
int64_t time_instant(const TimeText *time, DateOrder order);

/* Writes the nearest instant that can be spelled as `like` is. Returns the length, or 0. */
size_t time_print(int64_t instant, const TimeText *like, const TimeFormat *format,
                  char text[SPELLING_CAPACITY]);

#endif
