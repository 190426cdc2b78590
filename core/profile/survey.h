/* What one column's values are like, gathered as they are read. Their order leaves no trace, but
 * in the examples that messages quote. */
#ifndef SMOTE_SURVEY_H
#define SMOTE_SURVEY_H

#include "host/host.h"
#include "profile/distinct.h"
#include "profile/number_facts.h"
#include "support/memory.h"
#include "value/meaning.h"
#include "value/spelling.h"

enum {
    FEW_STRAYS = 5,
    RECENT_NUMBERS = 128,
    KNOWN_TEXTS = 128
};

/* Of numbers in text. Each array has an entry for each decimal mark. */
typedef struct NumeralFacts {
    SmoteValue needs[DECIMAL_MARK_COUNT]; /* an example that has to be read with this mark */
    /* An example, like 1,914, in which this mark may instead part the thousands. */
    SmoteValue doubtful[DECIMAL_MARK_COUNT];
    bool doubtful_ends_in_zero[DECIMAL_MARK_COUNT];
    NumberFacts doubtful_facts[DECIMAL_MARK_COUNT]; /* of all those, if this is the decimal mark */
    bool has_hundreds, has_ungrouped_thousands;     /* among those with no mark at all */

    unsigned groupings[DECIMAL_MARK_COUNT], signs; /* a bit for each */
    bool has_non_integer[DECIMAL_MARK_COUNT];
    int least_decimals[DECIMAL_MARK_COUNT];
    bool has_leading_zero, has_overlong_integer;

    /* Examples of up to two different units, known ones and mere words apart. */
    SmoteValue with_unit[2], with_word[2], without_unit;
    uint64_t unit_hash, word_hash;
    SmoteValue unit_pattern; /* the one with the lowest hash, which no order of rows changes */
    uint64_t unit_pattern_rank;
    bool has_measure, has_point_currency;
} NumeralFacts;

typedef struct TimeFacts {
    TimeFormat format; /* but for its order */
    /* The rest is of dates that need an order. */
    SmoteValue example, rules_out[ORDER_COUNT];
    bool has_other_than_dots;
    uint32_t first_fields, last_fields; /* a bit for each value up to 31 */
} TimeFacts;

typedef struct Survey {
    /* Set by roles_survey(). */
    SmoteSource *source;
    size_t column;
    const Format *given;    /* for the values that the user calls missing */
    size_t distinct_wanted; /* how many different numbers or blobs are worth counting */
    bool may_be_key;        /* so that any repeat must be found */
    bool counts_missing;    /* so that no NaN or infinity may be passed over */

    size_t rows, source_rows; /* set by the caller: those that it added, and all that there are */
    /* A bit for each SmoteType of which one more value would teach nothing. */
    unsigned settled_types;
    bool settled_whole_reals;

    size_t nulls, infinities, blobs, texts[SPELLING_COUNT];
    SmoteValue examples[SPELLING_COUNT];
    /* The first few different texts that are neither numbers nor times. */
    SmoteValue strays[FEW_STRAYS + 1];
    uint64_t stray_hashes[FEW_STRAYS + 1];
    size_t stray_count;
    size_t totals, texts_to_total; /* words like Total, and the texts up to the last of them */
    /* Hashes of texts that need only be counted if they come again, and their spellings. */
    uint64_t known_hashes[KNOWN_TEXTS];
    uint8_t known_spellings[KNOWN_TEXTS];
    uint64_t known_shapes; /* the same, for plain numbers of each sign and length */

    bool has_stored_real, has_stored_fraction;
    NumberFacts numbers;
    NumeralFacts numerals;
    TimeFacts times;
    DistinctCounter distinct; /* of texts, whatever their letter case, and see distinct_wanted */

    /* In a possible key, and among emails and uuids, has_repeat is exact. Serial numbers need no
     * index for that. Elsewhere it is set only if a number is among the recent ones. */
    bool has_repeat;
    int64_t serial_first;
    size_t serial_count;
    HashIndex seen;
    uint32_t recent[RECENT_NUMBERS];

    SmoteArena arena; /* holds the examples */
    size_t array_length, uneven_length;
    SmoteValue uneven_array; /* the first of another length */

    /* What a narrowed read has asked about the rows that it did not fetch. */
    bool repeat_known, range_known;
    int64_t range_least, range_most;
    size_t range_count;
    size_t sampled_one_in; /* the survey is of such a sample of the values, or 0 */
} Survey;

/* The parts of survey_add(), which counts a value `times` over. */
void survey_examine(SmoteJob *job, Survey *survey, SmoteValue value, size_t times);
void survey_examine_text(SmoteJob *job, Survey *survey, SmoteValue text, size_t times);
void survey_find_repeat(SmoteJob *job, Survey *survey, SmoteValue value, size_t times);

static inline void survey_add(SmoteJob *job, Survey *survey, SmoteValue value, size_t times)
{
    if (__builtin_expect(survey->settled_types >> value.type & 1, 1))
        return;
    if (!survey->settled_whole_reals || value.type != SMOTE_REAL || !is_whole(value))
        survey_examine(job, survey, value, times);
}

/* Frees the largest parts, after which no value may be added. */
void survey_finish(SmoteJob *job, Survey *survey);

/* Those that are neither NULL, blank nor a marker such as NA. */
size_t survey_values(const Survey *survey);
size_t survey_texts(const Survey *survey);
size_t survey_markers(const Survey *survey);
size_t survey_words(const Survey *survey); /* ids among them */
size_t survey_stored_numbers(const Survey *survey);
/* Of all its numbers, given the decimal mark. */
NumberFacts survey_number_facts(const Survey *survey, DecimalMark mark);

/* Whether the last text, and no other, is a word like Total. */
bool survey_ends_in_total(const Survey *survey);
bool spells_total(SmoteValue text);

#endif
