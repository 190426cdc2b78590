/* The rules that decide a column's role: from its hints first, and its values second. */
#ifndef SMOTE_ROLES_H
#define SMOTE_ROLES_H

#include "profile/decision.h"

/* A survey of what the rules will want to know. */
Survey roles_survey(const Table *table, size_t column, const Hint *hint);

/*
 * Tries the rules in order, and the first to give a reason decides. The open question is
 * ASK_NOTHING if other rows could change neither the role nor how the values are read.
 */
Decision roles_decide(const Evidence *column);

#endif
