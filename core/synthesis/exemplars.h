/*
 * Turning features back into a row's values. Each takes the type and spelling that are commonest
 * for it, since a lone 'N/A', trailing space or time zone would point at its row.
 */
#ifndef SMOTE_EXEMPLARS_H
#define SMOTE_EXEMPLARS_H

#include "synthesis/training.h"

typedef struct Exemplars Exemplars;

Exemplars *exemplars_find(const Training *training);

/* Readies the reader for make_from_draft(). `stream` chooses between NULL and the infinities. */
void exemplars_draft_row(const Exemplars *exemplars, Features features, ClassId class_id,
                         uint64_t stream, RowReader *reader);

#endif
