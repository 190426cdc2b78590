/* What is known of a column's role before its values are read. */
#ifndef SMOTE_HINTS_H
#define SMOTE_HINTS_H

#include "table/table.h"

/* The comment on the columns that smote_into appends. */
#define PROVENANCE_COMMENT "smote: provenance"

typedef struct Hint {
    SmoteConstraint constraint;
    bool remembered; /* the constraint or role comes from the column's comment */
    bool provenance;
    bool named_like_id;
    bool has_role;
    Role role;
    const Column *model; /* the column that it must match, or NULL */
} Hint;

/* One for each column. Also sets the comments that carry them over to a copy of the table. */
Hint *hints_gather(Table *table, const char *roles, bool may_be_continuous);

#endif
