/* A time means what it means to SQLite, and is written again as it was spelled. */
#include <stdlib.h>

#include "support.h"
#include "value/iso_time.h"

static const int64_t DAY = INT64_C(86400000000);

/* SQLite takes a time alone to be on 2000-01-01, as we do. It knows fewer spellings. */
static void compare_with_sqlite(SmoteValue text, int64_t instant)
{
    static sqlite3 *db;
    if (!db)
        sqlite3_open(":memory:", &db);
    REQUIRE(holds(db,
                  "SELECT coalesce(abs((julianday('%.*q') - 2451544.5) * 864e8 - %lld) < 2e3, 1)",
                  (int)text.size, text.bytes, (long long)instant));
}

/* Whatever is written for another instant reads back as that one, to within a day. */
static void check_printing(const IsoTime *like, int64_t instant)
{
    char text[ISO_TIME_CAPACITY];
    size_t size = iso_time_print(instant, like, text);
    IsoTime time;
    if (size == 0)
        return;
    REQUIRE(iso_time_parse(smote_bytes(SMOTE_TEXT, text, size), &time));
    REQUIRE(time.has_date == like->has_date && time.fraction_digits == like->fraction_digits);
    REQUIRE(llabs(iso_time_instant(&time) - instant) <= (like->has_clock ? 30000000 : DAY / 2));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int64_t other;
    if (size < sizeof other)
        return 0;
    memcpy(&other, data, sizeof other);
    SmoteValue text = smote_bytes(SMOTE_TEXT, data + sizeof other, size - sizeof other);
    IsoTime time;
    if (!iso_time_parse(text, &time))
        return 0;
    int64_t instant = iso_time_instant(&time);
    compare_with_sqlite(text, instant);

    /* A leap second becomes the next one, and digits past the microsecond are lost. */
    char again[ISO_TIME_CAPACITY];
    if (time.second < 60) {
        REQUIRE(iso_time_print(instant, &time, again) == text.size);
        REQUIRE(time.fraction_digits > 6 || memcmp(again, text.bytes, text.size) == 0);
    }
    for (int shift = 0; shift < 64; shift += 4)
        check_printing(&time, other >> shift);
    return 0;
}
