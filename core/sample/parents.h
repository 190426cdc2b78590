/* Rows held in memory, for synthetic rows to be made from. */
#ifndef SMOTE_PARENTS_H
#define SMOTE_PARENTS_H

#include "sample/sample.h"

/* Each parent is a record: its values, its `base`, then the numbers that its values do not show. */
typedef struct Parents {
    const Table *table;
    const struct Rules *rules; /* that their children keep, or NULL */
    SmoteValue *records;
    size_t stride;
    size_t *number_slots; /* for each numeric column, where in a record its numbers start */
} Parents;

/* Parent i is the sample's row `rows[i]`, or without `rows` its row i. Rising order is the
 * quickest. */
Parents *parents_load(const Sample *sample, const uint32_t *rows, size_t count);

static inline const SmoteValue *parent_values(const Parents *parents, size_t parent)
{
    return parents->records + parent * parents->stride;
}

static inline SmoteValue parent_base(const Parents *parents, size_t parent)
{
    return parent_values(parents, parent)[parents->table->column_count];
}

/* The column's `width` numbers. Any for which is_finite_number() is false is missing. */
static inline const SmoteValue *parent_numbers(const Parents *parents, size_t parent, size_t column)
{
    return parent_values(parents, parent) + parents->number_slots[column];
}

#endif
