/* Decides each column's role: from its hints first, and its values second. A rule on values needs
 * its counterpart in narrow.c, which must know when unseen rows could change a role. */
#ifndef SMOTE_ROLES_H
#define SMOTE_ROLES_H

#include "profile/hints.h"
#include "profile/survey.h"

/* A survey of what roles_assign() will want to know. */
Survey roles_survey(const Table *table, size_t column, const Hint *hint);

/* Whether no column but the keys and the label is numeric, so that text stands for numbers. */
bool roles_find_import(const Table *table, const Hint *hints, const Survey *surveys);

void roles_assign(Table *table, const Hint *hints, const Survey *surveys, bool import);

/* The remedy for a doubt about a column, such as: roles to '{"age": "category"}'. */
const char *roles_override(const Table *table, size_t column, Role role);

#endif
