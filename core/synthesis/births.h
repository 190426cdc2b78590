/* Telling people apart by their dates of birth, in a table that has lost its ids. */
#ifndef SMOTE_BIRTHS_H
#define SMOTE_BIRTHS_H

#include "features/frame.h"

/*
 * If `column` is a date of birth, and rows that share one are plainly about one person, returns a
 * hash for each point that is equal within a person, or 0 if unknown. Otherwise returns NULL.
 */
uint64_t *birth_hashes(const Frame *frame, size_t column);

#endif
