/* How far a release's columns, and the correlations among them, are from the original's. */
#ifndef SMOTE_DRIFT_H
#define SMOTE_DRIFT_H

#include "reports/release.h"

/* Both tables have rows. */
void report_drift(SmoteResult *report, const Release *release);

#endif
