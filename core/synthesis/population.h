/* The real rows that a synthetic table stands in for. */
#ifndef SMOTE_POPULATION_H
#define SMOTE_POPULATION_H

#include "features/frame.h"
#include "features/spread.h"
#include "synthesis/people.h"

#define NO_FEATURE SIZE_MAX

/* How a release shows the values of one category. */
typedef struct Masking {
    bool *crowded;       /* by code, with a place for a code that no row has */
    uint32_t substitute; /* for the others: the commonest code, or that of NULL if `blanks` */
    bool blanks;         /* most rows have rare values, which no common one can stand for */
} Masking;

static inline uint32_t masked_code(const Masking *masking, uint32_t code)
{
    return masking->crowded[code] ? code : masking->substitute;
}

typedef struct Population {
    const Table *table; /* as people_hide() leaves it */
    /* Every row, labelled or not, so that point i is row i. Missing numbers stay NaN. */
    Frame *frame;
    const uint32_t *rows; /* 0, 1, 2 and so on, for walks that need no other order */
    People people;
    Spread *spreads;   /* one for each number */
    Masking *maskings; /* one for each category */
} Population;

Population *population_load(const Table *table, const char *group_by);

/* Another table's rows in the population's codes. Point i is row i. */
Frame *population_encode(const Population *population, const Table *table);

/* Keys, groups and carried columns are NULL in a release. */
static inline bool is_released(const Column *column)
{
    return column->width > 0 || column->role == ROLE_CATEGORY || column->role == ROLE_LABEL;
}

/* The features of one row. */
typedef struct Features {
    double *numbers;
    uint32_t *codes;
} Features;

/* Row `index` of two row-major matrices. */
static inline Features features_at(const Table *table, Features first, size_t index)
{
    return (Features){first.numbers + index * table->numbers,
                      first.codes + index * table->categories};
}

static inline Features frame_features(const Frame *frame, size_t point)
{
    return features_at(frame->sample->table, (Features){frame->numbers, frame->codes}, point);
}

uint64_t features_hash(const Table *table, Features features);

uint64_t number_hash(double number);

/* Equal where the same numbers, of `count`, are missing. */
uint64_t gaps_hash(const double *numbers, size_t count);

#endif
