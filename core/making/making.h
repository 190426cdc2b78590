/*
 * Making a synthetic row in reader->row: valid for its columns' types, spelled as they are, and
 * true to the rules. Workers may call these unless the rules or the table need the host.
 */
#ifndef SMOTE_MAKING_H
#define SMOTE_MAKING_H

#include "rules/rules.h"
#include "sample/parents.h"

/*
 * These three keep the rules that the sample had when the parents were loaded. Discrete, missing
 * and special values come from one parent, as do the columns of a rule that would be broken. Keys
 * are NULL.
 */

void make_copy(RowReader *reader, const Parents *parents, size_t parent);

/* The row that lies `gap` of the way from `base` to `neighbor`; below 0, it lies beyond `base`. */
void make_between(RowReader *reader, const Parents *parents, size_t base, size_t neighbor,
                  double gap);

/* The parent, with each of its numbers moved by reader->offsets[feature]. */
void make_offset(RowReader *reader, const Parents *parents, size_t parent);

/*
 * For a row that has no one parent. The caller fills reader->row.values with real values, from any
 * rows, and reader->numbers with the meanings that it wants. Each number is rounded and written in
 * the spelling of the value that it replaces; a missing value stays. The row is then repaired.
 * The columns of a rule that needs one parent stay as they are, so take them from one row.
 * Returns false if it still breaks a rule. `rules` may be NULL.
 */
bool make_from_draft(RowReader *reader, const Rules *rules);

#endif
