/*
 * Equal rows form a set. Were the columns independent, chance would give a row as many equals as
 * the other rows times the product of its values' frequencies. A set is judged against that.
 *
 * No set is judged by its own labels. Keeping together only the equal rows that agree would leave
 * those that disagree to train a model against each other, which scores worse than guessing.
 */
#ifndef SMOTE_EQUAL_ROWS_H
#define SMOTE_EQUAL_ROWS_H

#include "sample/contents.h"

typedef struct EqualSet {
    uint32_t first, count;  /* places in EqualRows.rows */
    double chance_equals;   /* expected for one of its rows */
    uint32_t rare_numbers;  /* that few other rows have in their column */
    uint32_t own_fractions; /* that no other row has */
    bool is_copies;
} EqualSet;

/* The rows of one or two samples, numbered on from the first to the second. */
typedef struct EqualRows {
    SmoteJob *job;
    const Sample *samples[2];
    ColumnList lists[2];
    uint64_t *hashes; /* by row */
    uint32_t *rows;   /* those not dropped, with equal ones side by side in rising order */
    size_t count;
    EqualSet *sets; /* of two rows or more */
    size_t set_count;
    double chance_pairs; /* expected in all */
} EqualRows;

static inline size_t side_of(const EqualRows *equal, size_t row)
{
    return row >= equal->samples[0]->row_count;
}

/* Equal for the same label in either sample. */
uint64_t label_of(const EqualRows *equal, size_t row);

/* Compares rows outside their keys and label. `second` was read like `first`, or is NULL. */
EqualRows find_equal_rows(const Sample *first, const Sample *second);
/* Fills in what chance would give, for the whole and for each set with a row of the first sample.
 */
void estimate_chance(EqualRows *equal);

/* Whether the set is so large that it is a common value, such as a row of zeros. */
bool is_heap(const EqualRows *equal, const EqualSet *set);
/* Whether chance would seldom make even one such pair in the table. */
bool is_improbable(const EqualRows *equal, const EqualSet *set);

/*
 * Columns that depend on each other make equal rows far likelier than we expect. Such rows disagree
 * on their labels about as often as any two rows do, which copies do not.
 */
bool labels_show_chance(const EqualRows *equal, size_t least_disputed);

#endif
