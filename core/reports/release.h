/* A released table beside the original that it stands in for, as both reports on it need them. */
#ifndef SMOTE_RELEASE_H
#define SMOTE_RELEASE_H

#include "read/read.h"
#include "synthesis/population.h"

typedef struct ReleaseOptions {
    const char *released, *original;
    ReadOptions read; /* the filter is the original's alone */
    int scale;
} ReleaseOptions;

#define RELEASE_TABLES \
    PARAMETER_IN(release, released, TEXT, .required = true), \
        PARAMETER_IN(release, original, TEXT, .required = true), TAKES_LABEL(release.read)
#define RELEASE_OPTIONS TAKES_SCALE(release.scale), TAKES_ROLES_AND_FILTER(release.read)

/* The frames hold every row, labelled or not, so point i is row i. */
typedef struct Release {
    const Table *original, *released;
    const Population *population; /* of the original */
    Frame *frame;                 /* of the release, with its missing numbers not yet filled in */
} Release;

Release release_read(SmoteJob *job, const ReleaseOptions *options);

/* Fails if a table has no rows to measure a distance to. */
void require_real_rows(const Table *table);

#endif
