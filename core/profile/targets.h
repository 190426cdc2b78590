/* The size that each class should end with, from the options ratio and counts. */
#ifndef SMOTE_TARGETS_H
#define SMOTE_TARGETS_H

#include "table/table.h"

typedef struct Balance {
    double ratio;
    const char *counts; /* JSON, which takes the place of the ratio; or NULL */
} Balance;

#define TAKES_RATIO(balance) \
    PARAMETER_IN(balance, ratio, REAL, .default_text = "1", .least_excluded = true, .most = 1)
#define TAKES_COUNTS(balance) PARAMETER_IN(balance, counts, TEXT)

/* These take and return one size for each class. A class at or past its target keeps its size. */
size_t *targets_for_growth(const Table *table, const size_t *sizes, const Balance *balance);
size_t *targets_for_shrinking(const Table *table, const size_t *sizes, const Balance *balance);

/* Overwrites the targets of the classes that `counts` names. */
void targets_from_counts(const Table *table, const char *counts, size_t *targets);

/* Fails if `rows` is past the limit on the rows that one call makes. */
void targets_check_rows_made(SmoteJob *job, double rows);

/* Among the classes that have rows; ties go to the lowest label. NO_CLASS if there are none. */
ClassId largest_class(const Table *table, const size_t *sizes);
ClassId smallest_class(const Table *table, const size_t *sizes);

/* Fails if exactly one class has rows. `takes_counts` chooses the remedy. */
void require_several_classes(const Table *table, const size_t *sizes, bool takes_counts);

#endif
