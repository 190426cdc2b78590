/*
 * Real rows with their rare categories replaced, as a release would show them. Unmasked, a row
 * with a name in it is a whole mismatch away from a candidate that copies everything else.
 */
#ifndef SMOTE_MASKING_H
#define SMOTE_MASKING_H

#include "synthesis/population.h"

/* A masked copy of the first `count` rows of a matrix in the population's codes. */
uint32_t *masked_codes(const Population *population, const uint32_t *codes, size_t count);

/* The population's masked rows, by point_hash() with missing numbers filled in. */
Tally masked_rows(const Population *population);

#endif
