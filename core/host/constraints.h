/* The CHECK constraints and generated columns that a source's schema declares. */
#ifndef SMOTE_CONSTRAINTS_H
#define SMOTE_CONSTRAINTS_H

#include "host/source.h"

/* Columns are numbered as in the source. */
typedef struct SmoteExpression {
    const char *sql;       /* such as "total = a + b", for people to read */
    const size_t *columns; /* those that it reads, each once */
    size_t column_count;
    bool generates; /* it gives the value of `generated_column`; otherwise it is a check */
    size_t generated_column;
    /*
     * False if evaluating it could run another role's code, or could give another answer next time.
     * New rows then take all of its columns from one real row. A foreign key of several columns is
     * listed as such a check.
     */
    bool can_evaluate;
} SmoteExpression;

typedef struct SmoteConstraints {
    /* A generated column comes after those that it reads. The list lasts as long as the source. */
    const SmoteExpression *(*list)(SmoteSource *source, size_t *count);
    /*
     * Evaluates one of that list on a row of the source's columns, as an INSERT would. Returns
     * false if that would refuse the row: a check is false, or there is an error such as ln(0) or
     * an overflow. For a generated column it sets `result`, in the column's type; that lasts until
     * the same expression is next evaluated, and a zero follows its bytes.
     */
    bool (*evaluate)(SmoteSource *source, size_t expression, const SmoteValue *row,
                     SmoteValue *result);
} SmoteConstraints;

#endif
