/* What one column's values are like, gathered as they are read. */
#ifndef SMOTE_SURVEY_H
#define SMOTE_SURVEY_H

#include "host/host.h"
#include "support/hash_index.h"
#include "support/memory.h"
#include "value/meaning.h"
#include "value/spelling.h"

enum {
    MAX_CATEGORY_LEVELS = 100,
    FEW_STRAYS = 2
};

typedef struct Survey {
    SmoteSource *source;
    size_t column;
    size_t rows; /* set by the caller when it has added them all */

    /* A bit for each SmoteType of which one more value would teach nothing. */
    unsigned settled_types;
    bool settled_whole_reals;
    size_t nulls, blobs, texts[SPELLING_COUNT];
    SmoteValue examples[SPELLING_COUNT];
    /* The first few different texts that are neither numbers, in any spelling, nor ISO times. */
    uint64_t strays[FEW_STRAYS + 1];
    size_t stray_count;
    SmoteArena arena;

    /* Of numbers, stored or spelled. */
    bool has_stored_real, has_fraction, has_other_than_0_and_1;

    /* Different values are counted to just past MAX_CATEGORY_LEVELS, and to the first repeat in a
     * column that may be a key. Serial numbers need no index. */
    bool may_be_key, counts_numbers, has_repeat;
    int64_t serial_first;
    size_t serial_count;
    HashIndex distinct;

    size_t array_length, uneven_length;
    SmoteValue uneven_array; /* the first of another length */
} Survey;

void survey_examine(SmoteJob *job, Survey *survey, SmoteValue value, size_t times);

static inline void survey_add(SmoteJob *job, Survey *survey, SmoteValue value, size_t times)
{
    if (__builtin_expect(survey->settled_types >> value.type & 1, 1))
        return;
    if (!survey->settled_whole_reals || value.type != SMOTE_REAL || !is_whole(value))
        survey_examine(job, survey, value, times);
}

/* Those that are not missing. */
size_t survey_values(const Survey *survey);
size_t survey_texts(const Survey *survey);
size_t survey_stored_numbers(const Survey *survey);
size_t survey_spelled_numbers(const Survey *survey);
bool survey_has_many_levels(const Survey *survey);

#endif
