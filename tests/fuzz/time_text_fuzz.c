/* Any time that we read can be moved, written in the same spelling and read again. */
#include <stdlib.h>

#include "support.h"
#include "support/random.h"
#include "value/common_spellings.h"
#include "value/time_text.h"

static int64_t largest_error(const TimeText *like)
{
    if (time_has(like, TIME_HOUR))
        return 30 * SECOND_TICKS;
    bool has_day = time_has(like, TIME_DATE_1) && time_has(like, TIME_DATE_3);
    return has_day ? DAY_TICKS / 2 : 16 * DAY_TICKS;
}

static void check_printing(int64_t instant, const TimeText *like, const TimeFormat *format)
{
    char text[SPELLING_CAPACITY];
    size_t size = time_print(instant, like, format, text);
    char common[SPELLING_CAPACITY];
    if (common_time_print(instant, like->text, format, common))
        REQUIRE(size > 0 && strcmp(common, text) == 0);
    if (size == 0)
        return;
    TimeText time;
    REQUIRE(size < SPELLING_CAPACITY && size == strlen(text));
    REQUIRE(time_parse(smote_string(text), &time) && time_allows(&time, format->order));
    int64_t error = llabs(time_instant(&time, format->order) - instant);
    REQUIRE(error <= largest_error(like));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    TimeText time;
    SmoteValue text = smote_bytes(SMOTE_TEXT, data, size);
    bool is_time = time_parse(text, &time);
    int64_t common;
    if (common_time_parse(text, &common))
        REQUIRE(is_time && common == time_instant(&time, ORDER_YMD));
    if (!is_time)
        return 0;
    uint64_t draw = hash_bytes(0, data, size);
    for (DateOrder order = 0; order < ORDER_COUNT; order++) {
        if (!time_allows(&time, order))
            continue;
        /* No column leaves its minutes or seconds unpadded. */
        TimeFormat format = {order, (unsigned)draw % (1U << TIME_MINUTE), draw >> 32 & 1};
        time_record_format(&time, &format);
        int64_t instant = time_instant(&time, order);
        check_printing(instant, &time, &format);
        for (int bits = 0; bits < 40; bits += 4)
            check_printing(bits ? instant + ((int64_t)draw >> bits) : (int64_t)draw, &time,
                           &format);
    }
    return 0;
}
