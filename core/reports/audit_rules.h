/* Checking a release against the original's rules. */
#ifndef SMOTE_AUDIT_RULES_H
#define SMOTE_AUDIT_RULES_H

#include "reports/release.h"

/* The released rows that break any of the rules that synthesize would keep. */
size_t count_rule_breakers(const Release *release);

#endif
