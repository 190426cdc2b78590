#include "profile/number_facts.h"

#include "support/job.h"
#include "value/calendar.h"

static uint64_t scramble(int64_t number)
{
    uint64_t bits = (uint64_t)number * UINT64_C(0x9E3779B97F4A7C15);
    return (bits ^ bits >> 29) * UINT64_C(0xBF58476D1CE4E5B9);
}

void numbers_add_whole(NumberFacts *facts, SmoteValue number, size_t times)
{
    int64_t whole = number.type == SMOTE_INTEGER ? number.integer
                    : number.real < 0            ? INT64_MIN
                                                 : INT64_MAX;
    facts->least = facts->count ? SMOTE_MIN(facts->least, whole) : whole;
    facts->most = facts->count ? SMOTE_MAX(facts->most, whole) : whole;
    facts->count += times;
    facts->zeros += whole == 0 ? times : 0;
    facts->checksum += scramble(whole) * times;
    facts->no_dates += number_is_no_date(whole) ? times : 0;
    if (!facts->has_other_than_dates && !number_is_no_date(whole)) {
        int64_t instant;
        *(instant_from_digits(whole, &instant) ? &facts->has_date : &facts->has_other_than_dates) =
            true;
    }
}

NumberFacts numbers_merge(NumberFacts all, const NumberFacts *more)
{
    if (more->count > 0) {
        all.least = all.count ? SMOTE_MIN(all.least, more->least) : more->least;
        all.most = all.count ? SMOTE_MAX(all.most, more->most) : more->most;
    }
    all.has_fraction |= more->has_fraction;
    all.has_other_than_dates |= more->has_other_than_dates;
    all.count += more->count;
    all.checksum += more->checksum;
    return all;
}

bool range_counts_up(int64_t least, int64_t most, size_t count)
{
    return (least == 0 || least == 1) && (uint64_t)(most - least) + 1 == count;
}

bool numbers_count_up(const NumberFacts *numbers)
{
    if (numbers->has_fraction || !range_counts_up(numbers->least, numbers->most, numbers->count))
        return false;
    uint64_t checksum = 0;
    for (int64_t number = numbers->least; number <= numbers->most; number++)
        checksum += scramble(number);
    return checksum == numbers->checksum;
}
