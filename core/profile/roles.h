/* Decides each column's role: from its hints first, and its values second. */
#ifndef SMOTE_ROLES_H
#define SMOTE_ROLES_H

#include "profile/formats.h"

/* A survey of what the rules will want to know. */
Survey roles_survey(const Table *table, size_t column, const Hint *hint);

/* Gives a column whose values leave a doubt the role ambiguous. */
void roles_assign(Table *table, const Hint *hints, const Survey *surveys);

/* What must be learned of the rows that a survey has not seen. */
typedef enum Question {
    ASK_NOTHING,
    ASK_RANGE,
    ASK_REPEAT,
    ASK_SAMPLE,
    ASK_COUNTS, /* of every value, which settles anything */
} Question;

/* ASK_NOTHING if other rows could change neither the column's role nor how its values are read. */
Question roles_open_question(const Table *table, size_t column, const Hint *hint,
                             const Survey *survey);

#endif
