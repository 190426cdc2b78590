/* Tells a sum that says something new from one that follows from the sums already found. */
#ifndef SMOTE_KNOWN_SUMS_H
#define SMOTE_KNOWN_SUMS_H

#include "rules/sum.h"

typedef struct KnownSums KnownSums;

KnownSums *known_sums_new(SmoteJob *job, size_t column_count);

/* Whether none of them has the column. */
bool known_sums_lack(const KnownSums *known, size_t column);

/* Whether a row could keep all of them, and yet break this sum. */
bool known_sums_leave_open(const KnownSums *known, const Term *terms, size_t count);

void known_sums_add(KnownSums *known, const Term *terms, size_t count);

#endif
