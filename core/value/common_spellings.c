#include "value/common_spellings.h"

#include "value/numeral.h"

enum {
    DATE_SIZE = sizeof "2024-02-29" - 1,
    TIME_SIZE = sizeof "2024-02-29 13:45:00" - 1,
};

static void put_two_digits(char *at, unsigned number)
{
    at[0] = (char)('0' + number / 10);
    at[1] = (char)('0' + number % 10);
}

/* Writes backward from `end`, and returns the digits that are left. */
static uint64_t put_last_digits(char *end, uint64_t digits, size_t count)
{
    for (; count >= 2; count -= 2, digits /= 100)
        put_two_digits(end -= 2, (unsigned)(digits % 100));
    if (count == 0)
        return digits;
    end[-1] = (char)('0' + digits % 10);
    return digits / 10;
}

size_t common_decimal_print(double number, SmoteValue like, const NumberFormat *format,
                            char text[SPELLING_CAPACITY])
{
    CommonNumber parts;
    if (!common_number_parse(like, &parts))
        return 0;
    size_t decimals = parts.decimals;
    uint64_t digits;
    if (format->decimal != DECIMAL_POINT || format->grouping || format->negative > SIGN_MINUS ||
        format->least_decimals > (int)decimals || decimals > -LOWEST_PLAIN_PLACE ||
        !has_exact_decimals(number, (int)decimals, &digits))
        return 0;
    size_t whole = 1;
    while (fabs(number) >= POWERS_OF_TEN[whole])
        whole++;
    text[0] = '-';
    char *point = text + (number < 0) + whole, *end = point + (decimals > 0) + decimals;
    put_last_digits(point, put_last_digits(end, digits, decimals), whole);
    *point = '.';
    if (decimals > 0 && like.bytes[like.size - 1] != '0') {
        while (end - 1 - point > format->least_decimals && end[-1] == '0')
            end--;
        end -= end[-1] == '.';
    }
    *end = '\0';
    return (size_t)(end - text);
}

static bool has_time_marks(SmoteValue text)
{
    const char *at = text.bytes;
    bool has_clock = text.size == TIME_SIZE && (at[10] == ' ' || at[10] == 'T') && at[13] == ':' &&
                     at[16] == ':';
    return (has_clock || text.size == DATE_SIZE) && at[4] == '-' && at[7] == '-' &&
           is_digit(at[0]) && is_digit(at[2]) && is_digit(at[3]) && is_digit(at[8]);
}

/* Far past any field's limit if they are not digits. */
static int two_digits(const char *at)
{
    return is_digit(at[0]) && is_digit(at[1]) ? (at[0] - '0') * 10 + (at[1] - '0') : 10000;
}

bool common_time_parse(SmoteValue text, int64_t *instant)
{
    if (!has_time_marks(text))
        return false;
    const char *at = text.bytes;
    Date date = {two_digits(at) * 100 + two_digits(at + 2), two_digits(at + 5), two_digits(at + 8)};
    if (!date_is_valid(date))
        return false;
    *instant = date_instant(date);
    if (text.size == DATE_SIZE)
        return true;
    int hour = two_digits(at + 11), minute = two_digits(at + 14), second = two_digits(at + 17);
    *instant += ((hour * 60 + minute) * 60 + second) * SECOND_TICKS;
    return hour < 24 && minute < 60 && second < 60;
}

size_t common_time_print(int64_t instant, SmoteValue like, const TimeFormat *format,
                         char text[SPELLING_CAPACITY])
{
    if (!has_time_marks(like) || format->unpadded || instant > INT64_MAX / 2)
        return 0;
    instant += like.size == DATE_SIZE ? DAY_TICKS / 2 : SECOND_TICKS / 2;
    Date date = date_at(instant);
    if (date.year < 0 || date.year > 9999)
        return 0;
    memcpy(text, "0000-00-00 00:00:00", TIME_SIZE);
    put_last_digits(text + 4, (unsigned)date.year, 4);
    put_two_digits(text + 5, (unsigned)date.month);
    put_two_digits(text + 8, (unsigned)date.day);
    if (like.size == TIME_SIZE) {
        unsigned seconds = (unsigned)(floor_remainder(instant, DAY_TICKS) / SECOND_TICKS);
        text[10] = like.bytes[10];
        put_two_digits(text + 11, seconds / 3600);
        put_two_digits(text + 14, seconds / 60 % 60);
        put_two_digits(text + 17, seconds % 60);
    }
    text[like.size] = '\0';
    return like.size;
}
