/* Edited nearest neighbours in several passes, each on the rows that the last one left. */
#ifndef SMOTE_EDITING_H
#define SMOTE_EDITING_H

#include "samplers/cleaning.h"

typedef struct Editing Editing;

/* No pass will use more than `most_k` neighbours. */
Editing *editing_begin(Sample *sample, size_t most_k, int vote, int classes, int scale);

typedef enum PassResult {
    PASS_REMOVED_ROWS,
    PASS_CHANGED_NOTHING,
    /* It would erase a class, or leave one smaller than the minority was; so it was not applied. */
    PASS_WENT_TOO_FAR,
} PassResult;

PassResult editing_pass(Editing *editing, size_t k);

/* Drops the rows, and frees all that was allocated since the start. */
void editing_finish(const Editing *editing);

#endif
