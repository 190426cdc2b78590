/* How far a release's columns, and the correlations among them, are from the original's. */
#ifndef SMOTE_DRIFT_H
#define SMOTE_DRIFT_H

#include "reports/release.h"
#include "reports/report.h"

/* One row of the audit. `column` is NULL for the whole table, and NaN is reported as NULL. */
void report_metric(SmoteResult *report, const char *metric, const char *column, double value);

/* Both tables have rows. Their features are loaded again, to see the gaps in them. */
void report_drift(SmoteResult *report, const Release *release);

#endif
