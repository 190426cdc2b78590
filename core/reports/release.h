/* A released table beside the original that it stands in for, as both reports on it need them. */
#ifndef SMOTE_RELEASE_H
#define SMOTE_RELEASE_H

#include "synthesis/population.h"

extern const SmoteParameter OPTION_RELEASED, OPTION_ORIGINAL;

/* The frames hold every row, labelled or not, so point i is row i. */
typedef struct Release {
    const Table *original, *released;
    const Population *population; /* of the original */
    Frame *frame;                 /* of the release, with its missing numbers not yet filled in */
} Release;

Release release_read(SmoteJob *job, const SmoteOptions *options);

/* Fails if a table has no rows to measure a distance to. */
void require_real_rows(const Table *table);

#endif
