/* How well a forest tells released rows from real ones. */
#ifndef SMOTE_AUDIT_DETECTION_H
#define SMOTE_AUDIT_DETECTION_H

#include "reports/release.h"

/* The cross-validated area under the ROC curve; NaN if either frame has too few rows. `real` holds
 * `real_table`, with its gaps. */
double detection_auc(const Release *release, const Table *real_table, const Frame *real);

/* The area for scores, of which the first `positives` should be the highest. */
double ranking_auc(SmoteJob *job, const double *scores, size_t count, size_t positives);

#endif
