/* A row that is being checked against the rules, or repaired. */
#ifndef SMOTE_DRAFT_H
#define SMOTE_DRAFT_H

#include "rules/rules.h"

typedef struct Draft {
    const Table *table;
    const Rules *rules;
    SmoteValue *values;  /* as stored, one for each column */
    SmoteValue *numbers; /* the meanings of its numeric columns, one for each feature */
    bool *inherited;     /* the columns that no repair may change; NULL for a real row */
} Draft;

/* The reader's row, with its numbers read from its values. */
Draft draft_of_real_row(const Rules *rules, RowReader *reader);

/* A column's one number, or NaN if it has none. A flag counts as 0 or 1. */
static inline double draft_number(const Draft *draft, size_t column)
{
    const Column *described = &draft->table->columns[column];
    SmoteValue number = described->width > 0
                            ? draft->numbers[described->feature]
                            : table_meaning(draft->table, column, draft->values[column]);
    return is_finite_number(number) ? smote_as_real(number) : NAN;
}

/* Sets a column's one number, rounded. Returns false, and sets nothing, if the column forbids it.
 */
bool draft_set_number(Draft *draft, size_t column, double number);

/* Whether the range and the special values of a column leave room for `number`. */
bool column_allows(const ColumnRules *column, double number);

/* Changes the columns that are not inherited, so that the rules between them hold if they can. */
void draft_repair(Draft *draft);

/* Call it once the numbers are written as values. It computes a generated column afresh. */
bool draft_keeps(Draft *draft, const Rule *rule);

#endif
