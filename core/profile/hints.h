/* What is known of a column before its values are read: from the schema, its name, its comment and
 * the option roles. */
#ifndef SMOTE_HINTS_H
#define SMOTE_HINTS_H

#include "profile/names.h"
#include "table/table.h"

/* The comment on the columns that smote_into appends. */
#define PROVENANCE_COMMENT "smote: provenance"

/* What a member of roles says. A comment says the same, in the same words. */
typedef struct Setting {
    bool has_role, has_decimal, has_order;
    Role role;
    Format format;       /* its decimal mark, date order and missing values */
    const char *missing; /* those as a JSON array, or NULL */
    bool continuous;     /* as a label */
} Setting;

typedef struct Hint {
    SmoteConstraint constraint;
    bool remembered; /* the constraint or role comes from the column's comment */
    bool provenance;
    NameClues name;
    Setting given;
    const Column *reference; /* the column of another table that it must match, or NULL */
} Hint;

/* One for each column. The label may have a numeric role only if it may be continuous. */
Hint *hints_gather(const Table *table, const char *roles, bool label_may_be_continuous);

/* The comment that gives a copy of the column this hint's constraint, or else `setting`. */
const char *hint_comment(SmoteJob *job, const Hint *hint, const Setting *setting);

/* For the remedy of a message, such as: roles to '{"age": "category"}'. */
const char *roles_setting(const Table *table, size_t column, const Setting *setting);
const char *roles_override(const Table *table, size_t column, Role role);

/* The JSON array of these missing values. */
const char *missing_list(SmoteJob *job, const SmoteValue *texts, size_t count);

#endif
