/*
 * A few thousand different rows, held by column, in which rules are looked for. They are chosen by
 * their hashes, so the source's order does not matter. Copies of a row are no more evidence than
 * the row itself, and are held once.
 */
#ifndef SMOTE_EXCERPT_H
#define SMOTE_EXCERPT_H

#include <float.h>

#include "sample/sample.h"

#define MISSING_LEVEL UINT32_MAX

enum {
    FEW_VALUES = 12
};

/* NaN stands for a missing or infinite number, and -0 becomes 0. */
static inline double real_or_nan(SmoteValue number)
{
    return is_finite_number(number) ? smote_as_real(number) + 0.0 : NAN;
}

/* Keys, carried and generated columns are left empty. The elements of an array are pooled. */
typedef struct ExcerptColumn {
    /* For a numeric column or a flag: its numbers, row by row, with NaN where they are missing. */
    double *numbers;
    int64_t *integers; /* the same exactly, if they are all whole */
    /* For all but arrays: each row's level, which is the number of its value, or MISSING_LEVEL. */
    uint32_t *levels;
    size_t level_count;
    uint32_t *level_rows; /* how many rows have each level */
    double *values;       /* of a numeric column's levels, rising */
    uint64_t *hashes;     /* of a discrete column's levels, rising */
    size_t present;       /* the sum of `level_rows` */
    SmoteValue example;   /* a stored value that is not missing */
} ExcerptColumn;

typedef struct Excerpt {
    const Table *table;
    size_t row_count;
    bool complete;    /* every other row is a copy of one of these */
    uint32_t *rows;   /* their numbers in the sample, rising */
    uint32_t *copies; /* how many of the sample's rows each stands for */
    char *memory;     /* of the columns */
    ExcerptColumn *columns;
} Excerpt;

/* Draws on `rows`, which rise. `left_out` marks further columns to leave empty. */
Excerpt *excerpt_draw(const Sample *sample, const uint32_t *rows, size_t count,
                      const bool *left_out);

void excerpt_free(Excerpt *excerpt);

/* How many numbers of the column the excerpt stands for, copies included. */
size_t excerpt_numbers_seen(const Excerpt *excerpt, size_t column);

/* Whether a column holds one number in each row, and not always the same. */
static inline bool excerpt_is_quantity(const Excerpt *excerpt, size_t column)
{
    const ExcerptColumn *held = &excerpt->columns[column];
    return held->values && held->levels && held->level_count > 1;
}

/* Doubles cannot add integers past 2^53. A time that is so far off is a code for "never". */
static inline bool excerpt_allows_arithmetic(const ExcerptColumn *held)
{
    return !held->values ||
           SMOTE_MAX(-held->values[0], held->values[held->level_count - 1]) < EXACT_INTEGERS;
}

/* Whether `count` numbers are enough to show a habit of their column, such as rounding. */
bool excerpt_suffices(const Excerpt *excerpt, size_t count);

/* The logarithm of the number of ways in which a column's values could be dealt among its rows. */
double excerpt_arrangements(const ExcerptColumn *column);

/* The mean of the absolute values of a numeric column, times its unit. */
double excerpt_mean_size(const Excerpt *excerpt, size_t column);

double log_factorial(size_t count);

/* The worth of a column's tick: microseconds for times, so that all times can be compared. */
static inline double column_unit(const Column *column)
{
    return column->declared->unit > 0 ? column->declared->unit : 1;
}

/* As a share of a number. A double that has been through text with 15 digits has a tenth of it. */
static inline double column_float_error(const Column *column)
{
    return column->declared->single_precision ? FLT_EPSILON : 1e-13;
}

#endif
