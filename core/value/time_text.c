#include "value/time_text.h"

enum {
    /* Leaves room for a short month and weekday to become long ones. */
    LONGEST_TIME = SPELLING_CAPACITY - 16,
    MOST_FRACTION_DIGITS = 9,
    ABBREVIATION = 3,
    FIRST_SHORT_YEAR = 1940, /* two digits stand for this year and the 99 after it */
    WEEKDAY_OF_2000 = 5,
};

static const char *const MONTHS[] = {"January",  "February", "March",  "April",     "May",
                                     "June",     "July",     "August", "September", "October",
                                     "November", "December", NULL};
static const char *const WEEKDAYS[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                       "Friday", "Saturday", "Sunday",    NULL};

static const char ZONE_NAMES[] = "est|edt|cst|cdt|mst|mdt|pst|pdt|bst|cet|cest|eet|eest|ist|jst|";

/* The fields of the year, month and day. */
static const TimeField DATE_FIELDS[ORDER_COUNT][3] = {
    [ORDER_YMD] = {TIME_DATE_1, TIME_DATE_2, TIME_DATE_3},
    [ORDER_DMY] = {TIME_DATE_3, TIME_DATE_2, TIME_DATE_1},
    [ORDER_MDY] = {TIME_DATE_3, TIME_DATE_1, TIME_DATE_2},
};

static const char *field_text(const TimeText *time, TimeField field)
{
    return time->text.bytes + time->fields[field].start;
}

static bool is_name(const TimeText *time, TimeField field)
{
    return time_has(time, field) && is_letter(*field_text(time, field));
}

/* As in 21st. */
static bool is_ordinal(const TimeText *time, TimeField field)
{
    return time->fields[field].size > 2 && !is_name(time, field) &&
           is_letter(field_text(time, field)[time->fields[field].size - 1]);
}

static inline Date date_in(const TimeText *time, DateOrder order)
{
    const TimeField *fields = DATE_FIELDS[order];
    int year = time->fields[fields[0]].value;
    if (time->fields[fields[0]].size == 2)
        year = FIRST_SHORT_YEAR + (int)floor_remainder(year - FIRST_SHORT_YEAR, 100);
    return (Date){year, time->fields[fields[1]].value, time->fields[fields[2]].value};
}

/* Parsing */

static inline void set_field(TimeText *time, TimeField field, const char *start, const char *end,
                             int value)
{
    time->fields[field].start = (uint8_t)(start - time->text.bytes);
    time->fields[field].size = (uint8_t)(end - start);
    time->fields[field].value = value;
}

static inline bool take_number(Scanner *scanner, TimeText *time, TimeField field, int most_digits)
{
    const char *start = scanner->at, *at = start;
    const char *end = start + SMOTE_MIN(scanner->end - start, most_digits);
    int value = 0;
    for (; at < end && is_digit(*at); at++)
        value = value * 10 + (*at - '0');
    scanner->at = at;
    set_field(time, field, start, at, value);
    return at > start;
}

static inline bool take_two_digits(Scanner *scanner, TimeText *time, TimeField field, int most)
{
    return take_number(scanner, time, field, 2) && time->fields[field].size == 2 &&
           time->fields[field].value <= most;
}

/* Takes a name, or three or more of its first letters. Its value counts from 1. */
static bool take_name(Scanner *scanner, TimeText *time, TimeField field, const char *const *names)
{
    Scanner next = *scanner;
    SmoteValue word = take_letters(&next);
    for (int i = 0; word.size >= ABBREVIATION && names[i]; i++) {
        size_t same = 0;
        while (same < word.size && (word.bytes[same] | 0x20) == (names[i][same] | 0x20))
            same++;
        if (same == word.size) {
            set_field(time, field, scanner->at, next.at, i + 1);
            *scanner = next;
            return true;
        }
    }
    return false;
}

static inline bool take_date_field(Scanner *scanner, TimeText *time, TimeField field)
{
    if (!take_number(scanner, time, field, 4))
        return field != TIME_DATE_3 && take_name(scanner, time, field, MONTHS);
    Scanner next = *scanner;
    if (field != TIME_DATE_3 && time->fields[field].size <= 2 && is_letter(peek(&next)) &&
        is_listed(take_letters(&next), "st|nd|rd|th|")) {
        time->fields[field].size += 2;
        *scanner = next;
    }
    return true;
}

/* Returns its first byte, or 0 if there is none. */
static inline char take_separator(Scanner *scanner)
{
    char mark = peek(scanner);
    if (mark != '-' && mark != '/' && mark != '.' && mark != ',' && mark != ' ')
        return '\0';
    scanner->at++;
    if (mark != ' ')
        take(scanner, ' ');
    return mark;
}

/* The orders that the spelling allows, whatever the values. */
static unsigned possible_orders(TimeText *time, char first_mark, char second_mark)
{
    int first = time->fields[TIME_DATE_1].size, second = time->fields[TIME_DATE_2].size;
    int third = time->fields[TIME_DATE_3].size;
    bool ends_in_year = third == 2 || third == 4;
    if (is_name(time, TIME_DATE_1))
        return ends_in_year && second_mark && !is_name(time, TIME_DATE_2) ? 1 << ORDER_MDY : 0;
    bool starts_with_year = first == 4 && !is_ordinal(time, TIME_DATE_1);
    if (is_name(time, TIME_DATE_2))
        return starts_with_year ? (unsigned)(third <= 2) << ORDER_YMD
                                : (unsigned)ends_in_year << ORDER_DMY;

    if (first_mark != second_mark || second > 2 ||
        (first_mark != '-' && first_mark != '/' && first_mark != '.'))
        return 0;
    if (starts_with_year)
        return (unsigned)(third <= 2) << ORDER_YMD;
    if (first > 2 || !ends_in_year)
        return 0;
    time->needs_order = true;
    unsigned year_last = 1 << ORDER_DMY | 1 << ORDER_MDY;
    if (third == 4)
        return year_last;
    if (first == 2 && second == 2)
        return year_last | 1 << ORDER_YMD;
    return first_mark == '/' ? year_last : 0; /* 1.2.10 is a version */
}

/* After two fields and no third: 2024-02, 02/2024 or Feb 2024, which stand for the month's start.
 */
static bool is_month(TimeText *time, char mark)
{
    bool year_first = time->fields[TIME_DATE_1].size == 4 && !is_name(time, TIME_DATE_1);
    if (!year_first) {
        time->fields[TIME_DATE_3] = time->fields[TIME_DATE_2];
        time->fields[TIME_DATE_2] = time->fields[TIME_DATE_1];
        time->fields[TIME_DATE_1].size = 0;
    }
    DateOrder order = year_first ? ORDER_YMD : ORDER_DMY;
    time->fields[DATE_FIELDS[order][2]].value = 1;
    time->orders = 1U << order;
    Date date = date_in(time, order);
    bool month_fits = is_name(time, TIME_DATE_2) ||
                      (time->fields[TIME_DATE_2].size == 2 && (mark == '-' || mark == '/'));
    return month_fits && time->fields[DATE_FIELDS[order][0]].size == 4 &&
           !time_has(time, TIME_WEEKDAY) && date_is_recent(date);
}

static bool take_date(Scanner *scanner, TimeText *time)
{
    if (is_letter(peek(scanner)) && take_name(scanner, time, TIME_WEEKDAY, WEEKDAYS))
        take_separator(scanner);
    if (!take_date_field(scanner, time, TIME_DATE_1))
        return false;
    char first_mark = take_separator(scanner);
    if (!take_date_field(scanner, time, TIME_DATE_2))
        return false;
    if (scanner->at == scanner->end)
        return is_month(time, first_mark);
    char second_mark = take_separator(scanner);
    if (!take_date_field(scanner, time, TIME_DATE_3))
        return false;
    unsigned possible = possible_orders(time, first_mark, second_mark);
    for (DateOrder order = 0; possible >> order; order++)
        if (possible >> order & 1 && date_is_valid(date_in(time, order)))
            time->orders |= 1U << order;
    return time->orders != 0;
}

static bool take_meridiem(Scanner *scanner, TimeText *time)
{
    Scanner next = *scanner;
    take_space(&next);
    const char *start = next.at;
    if (!is_listed(take_letters(&next), "am|pm|"))
        return true;
    set_field(time, TIME_MERIDIEM, start, start + 1, smote_lower(*start) == 'p');
    *scanner = next;
    return time->fields[TIME_HOUR].value >= 1 && time->fields[TIME_HOUR].value <= 12;
}

static bool take_clock(Scanner *scanner, TimeText *time)
{
    if (!take_number(scanner, time, TIME_HOUR, 2) || time->fields[TIME_HOUR].value > 23 ||
        !take(scanner, ':') || !take_two_digits(scanner, time, TIME_MINUTE, 59))
        return false;
    if (take(scanner, ':') && (!take_two_digits(scanner, time, TIME_SECOND, 60) ||
                               ((take(scanner, '.') || take(scanner, ',')) &&
                                !take_number(scanner, time, TIME_FRACTION, MOST_FRACTION_DIGITS))))
        return false;
    return scanner->at == scanner->end || take_meridiem(scanner, time);
}

static bool take_zone(Scanner *scanner, TimeText *time)
{
    take(scanner, ' ');
    if (take(scanner, 'Z'))
        return true;
    if ((take_string(scanner, "UTC") || take_string(scanner, "GMT")) && scanner->at == scanner->end)
        return true;
    /* One name may mean several zones, so such a time is taken as the clock showed it. */
    if (is_listed(text_between(scanner->at, scanner->end), ZONE_NAMES)) {
        scanner->at = scanner->end;
        return true;
    }
    bool west = take(scanner, '-');
    TimeText zone = {.text = time->text};
    if (!(west || take(scanner, '+')) || !take_two_digits(scanner, &zone, TIME_HOUR, 23))
        return false;
    if ((take(scanner, ':') || scanner->at < scanner->end) &&
        !take_two_digits(scanner, &zone, TIME_MINUTE, 59))
        return false;
    time->zone_minutes =
        (west ? -1 : 1) * (zone.fields[TIME_HOUR].value * 60 + zone.fields[TIME_MINUTE].value);
    return true;
}

bool time_parse(SmoteValue text, TimeText *time)
{
    if (text.size < 4 || text.size > LONGEST_TIME)
        return false;
    Scanner scanner = scanner_of(text);
    static const TimeText EMPTY;
    *time = EMPTY;
    time->text = text;
    if (text.bytes[1] == ':' || text.bytes[2] == ':')
        return take_clock(&scanner, time) && scanner.at == scanner.end;
    if (!take_date(&scanner, time))
        return false;
    if (scanner.at == scanner.end)
        return true;
    bool parted = take(&scanner, ' ') || take(&scanner, 'T') || take_string(&scanner, ", ") ||
                  take(&scanner, ':');
    return parted && take_clock(&scanner, time) &&
           (scanner.at == scanner.end || take_zone(&scanner, time)) && scanner.at == scanner.end;
}

void time_record_format(const TimeText *time, TimeFormat *format)
{
    for (TimeField field = TIME_DATE_1; field <= TIME_HOUR; field++) {
        format->unpadded |= (unsigned)(time->fields[field].size == 1) << field;
        format->full_months |= time->fields[field].size > ABBREVIATION && is_name(time, field) &&
                               !MONTHS[time->fields[field].value - 1][time->fields[field].size];
    }
}

/* Instants */

static DateOrder order_of(const TimeText *time, DateOrder column_order)
{
    return time->needs_order || !time->orders ? column_order
                                              : (DateOrder)__builtin_ctz(time->orders);
}

/* Brings the digits of a fraction of a second from one count of decimals to another. */
static int64_t rescale(int64_t fraction, int from, int to)
{
    for (; from < to; from++)
        fraction *= 10;
    for (; from > to; from--)
        fraction /= 10;
    return fraction;
}

int64_t time_instant(const TimeText *time, DateOrder order)
{
    int64_t hour = time->fields[TIME_HOUR].value;
    if (time_has(time, TIME_MERIDIEM))
        hour = hour % 12 + (time->fields[TIME_MERIDIEM].value ? 12 : 0);
    int64_t minutes = hour * 60 + time->fields[TIME_MINUTE].value - time->zone_minutes;
    int64_t instant = (minutes * 60 + time->fields[TIME_SECOND].value) * SECOND_TICKS;
    if (time_has(time, TIME_FRACTION))
        instant += rescale(time->fields[TIME_FRACTION].value, time->fields[TIME_FRACTION].size, 6);
    return instant + (time->orders ? date_instant(date_in(time, order_of(time, order))) : 0);
}

/* Printing */

static int64_t resolution(const TimeText *time)
{
    if (!time_has(time, TIME_SECOND))
        return time_has(time, TIME_HOUR) ? 60 * SECOND_TICKS : DAY_TICKS;
    return SMOTE_MAX(rescale(1, time->fields[TIME_FRACTION].size, 6), 1);
}

/* Finds the value of each field at a local time. Returns false if `like` cannot express it. */
static bool find_values(int64_t local, const TimeText *like, DateOrder order, int *values)
{
    int64_t of_day = floor_remainder(local, DAY_TICKS);
    int seconds = (int)(of_day / SECOND_TICKS), hour = seconds / 3600;
    values[TIME_HOUR] = time_has(like, TIME_MERIDIEM) ? (hour + 11) % 12 + 1 : hour;
    values[TIME_MINUTE] = seconds / 60 % 60;
    values[TIME_SECOND] = seconds % 60;
    values[TIME_FRACTION] =
        (int)rescale(of_day % SECOND_TICKS, 6, like->fields[TIME_FRACTION].size);
    values[TIME_MERIDIEM] = hour >= 12;
    if (!like->orders)
        return local == of_day;

    const TimeField *fields = DATE_FIELDS[order_of(like, order)];
    bool has_day = time_has(like, fields[2]);
    Date date = date_at(has_day ? local : local + HALF_MONTH_TICKS);
    if (!has_day && !date_is_recent(date))
        return false;
    bool short_year = like->fields[fields[0]].size == 2;
    values[TIME_WEEKDAY] =
        (int)floor_remainder((local - of_day) / DAY_TICKS + WEEKDAY_OF_2000, 7) + 1;
    values[fields[0]] = short_year ? date.year % 100 : date.year;
    values[fields[1]] = date.month;
    values[fields[2]] = date.day;
    return short_year ? date.year >= FIRST_SHORT_YEAR && date.year < FIRST_SHORT_YEAR + 100
                      : date_is_valid(date);
}

static char *print_digits(char *end, int value, int width)
{
    width = SMOTE_MAX(width, 1 + (value > 9));
    for (int i = width; i-- > 0; value /= 10)
        end[i] = (char)('0' + value % 10);
    return end + width;
}

/* In the letter case of `like`, whose last letter stands for any more. */
static char *print_letters(char *end, const char *word, size_t size, SmoteValue like)
{
    for (size_t i = 0; i < size; i++)
        *end++ = (char)(is_capital(like.bytes[SMOTE_MIN(i, like.size - 1U)]) ? word[i] & ~0x20
                                                                             : word[i] | 0x20);
    return end;
}

static const char *ordinal_ending(int day)
{
    static const char *const ENDINGS[] = {"th", "st", "nd", "rd"};
    return ENDINGS[day % 10 <= 3 && day / 10 != 1 ? day % 10 : 0];
}

/* Whether the field must keep its width to be read back; see possible_orders(). */
static bool needs_zero(const TimeText *like, TimeField field, DateOrder order)
{
    if (field > TIME_DATE_3)
        return false;
    bool all_short = like->needs_order && like->fields[TIME_DATE_3].size == 2;
    const TimeField *fields = DATE_FIELDS[order_of(like, order)];
    return field == fields[0] || !time_has(like, fields[2]) ||
           (all_short && (order == ORDER_YMD || field_text(like, TIME_DATE_2)[-1] != '/'));
}

static char *print_field(char *end, int value, const TimeText *like, TimeField field,
                         const TimeFormat *format)
{
    SmoteValue old = smote_bytes(SMOTE_TEXT, field_text(like, field), like->fields[field].size);
    if (field == TIME_MERIDIEM)
        return print_letters(end, value ? "p" : "a", 1, old);
    if (is_name(like, field) && value > 0) { /* months and weekdays count from 1 */
        const char *const *names = field == TIME_WEEKDAY ? WEEKDAYS : MONTHS;
        bool full = !names[like->fields[field].value - 1][old.size] &&
                    (old.size > ABBREVIATION || format->full_months);
        return print_letters(end, names[value - 1], full ? strlen(names[value - 1]) : ABBREVIATION,
                             old);
    }
    if (is_ordinal(like, field))
        return print_letters(print_digits(end, value, 1), ordinal_ending(value), 2,
                             text_between(old.bytes + old.size - 2, old.bytes + old.size));
    bool drops_zero = format->unpadded >> field & 1 && old.bytes[0] != '0' &&
                      !needs_zero(like, field, format->order);
    return print_digits(end, value, drops_zero ? 1 : (int)old.size);
}

size_t time_print(int64_t instant, const TimeText *like, const TimeFormat *format,
                  char text[SPELLING_CAPACITY])
{
    if (instant < INT64_MIN / 2 || instant > INT64_MAX / 2)
        return 0;
    int64_t step = resolution(like);
    int64_t local = instant + (int64_t)like->zone_minutes * 60 * SECOND_TICKS + step / 2;
    int values[TIME_FIELD_COUNT] = {0};
    if (!find_values(local - floor_remainder(local, step), like, format->order, values))
        return 0;

    char *end = text;
    size_t copied = 0;
    for (TimeField field = 0; field < TIME_FIELD_COUNT; field++) {
        if (!time_has(like, field))
            continue;
        while (copied < like->fields[field].start)
            *end++ = like->text.bytes[copied++];
        end = print_field(end, values[field], like, field, format);
        copied += like->fields[field].size;
    }
    while (copied < like->text.size)
        *end++ = like->text.bytes[copied++];
    *end = '\0';
    return (size_t)(end - text);
}
