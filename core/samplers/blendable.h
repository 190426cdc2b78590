/* The numbers of a frame, for a sampler that makes rows from their means and spreads. */
#ifndef SMOTE_BLENDABLE_H
#define SMOTE_BLENDABLE_H

#include "features/frame.h"

/*
 * A matrix like the frame's, but in the units of make_offset(), and NaN where a number is missing
 * or is a special value under the sample's rules. Only differences within a column have a meaning.
 * One spare number follows the last row, so that numbers can be read in pairs.
 */
double *blendable_numbers(const Frame *frame);

#endif
