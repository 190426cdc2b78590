/* What a release holds that belongs to fewer than five people. */
#ifndef SMOTE_AUDIT_IDENTIFYING_H
#define SMOTE_AUDIT_IDENTIFYING_H

#include "reports/release.h"

/* Released rows whose features equal an original row's, and those of them that no crowd shares. */
typedef struct RowCopies {
    size_t exact, rare;
} RowCopies;

RowCopies count_row_copies(const Release *release);

/* Reports the total, which takes in `rare_rows`, and then each column that adds to it. */
void report_identifying(SmoteResult *report, const Release *release, size_t rare_rows);

#endif
