/* Fills a frame's matrices from its rows. `hashes`, if given, gets a hash of each point. */
#ifndef SMOTE_ENCODE_H
#define SMOTE_ENCODE_H

#include "features/frame.h"

/* Every point, learning the frame's shifts and levels on the way. */
void encode_and_learn(Frame *frame, uint64_t *hashes);
/* The points from `first` on, with the shifts and levels that the frame has. */
void encode_points(Frame *frame, size_t first, uint64_t *hashes);

#endif
