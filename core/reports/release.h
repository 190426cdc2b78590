/* A released table beside the original that it stands in for, as both reports on it need them. */
#ifndef SMOTE_RELEASE_H
#define SMOTE_RELEASE_H

#include "read/read.h"
#include "reports/report.h"
#include "synthesis/distance.h"

typedef struct ReleaseOptions {
    const char *released, *original, *group_by;
    ReadOptions read; /* the filter is the original's alone */
    int scale;
} ReleaseOptions;

#define RELEASE_TABLES \
    PARAMETER_IN(release, released, TEXT, .required = true), \
        PARAMETER_IN(release, original, TEXT, .required = true, .names_table = true), \
        TAKES_OPTIONAL_LABEL(release.read)
#define RELEASE_OPTIONS \
    TAKES_SCALE(release.scale), TAKES_ROLES_AND_FILTER(release.read), \
        PARAMETER_IN(release, group_by, TEXT)

typedef struct Release {
    const Table *original, *released;
    const Population *population; /* of the original */
    Frame *frame;                 /* of the release, with its gaps; point i is row i */
} Release;

Release release_read(SmoteJob *job, const ReleaseOptions *options);

/* Fails if a table has no rows to measure a distance to. */
void require_real_rows(const Table *table);

/* For each row of a table that was read like the original: the original's class, or `class_count`
 * for a label that it lacks, or one more for none. */
uint32_t *release_labels(const Release *release, const Table *table);

/* One row of the audit. `column` is NULL for the whole table, and NaN is reported as NULL. */
void report_metric(SmoteResult *report, const char *metric, const char *column, double value);

#endif
