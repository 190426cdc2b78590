/* Any time that we read can be moved, written in the same spelling and read again. */
#include <stdlib.h>

#include "support.h"
#include "support/random.h"
#include "value/time_text.h"

static void check_printing(int64_t instant, const TimeText *like, const TimeFormat *format)
{
    char text[SPELLING_CAPACITY];
    size_t size = time_print(instant, like, format, text);
    if (size == 0)
        return;
    TimeText time;
    REQUIRE(size < SPELLING_CAPACITY && size == strlen(text));
    REQUIRE(time_parse(smote_string(text), &time) && time_allows(&time, format->order));
    int64_t error = llabs(time_instant(&time, format->order) - instant);
    REQUIRE(error <= (time_has(like, TIME_HOUR) ? 30 * SECOND_TICKS : DAY_TICKS / 2));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    TimeText time;
    if (!time_parse(smote_bytes(SMOTE_TEXT, data, size), &time))
        return 0;
    uint64_t draw = hash_bytes(0, data, size);
    for (DateOrder order = 0; order < ORDER_COUNT; order++) {
        if (!time_allows(&time, order))
            continue;
        TimeFormat format = {order, (unsigned)draw, draw >> 32 & 1};
        time_record_format(&time, &format);
        int64_t instant = time_instant(&time, order);
        check_printing(instant, &time, &format);
        for (int bits = 0; bits < 40; bits += 4)
            check_printing(bits ? instant + ((int64_t)draw >> bits) : (int64_t)draw, &time,
                           &format);
    }
    return 0;
}
