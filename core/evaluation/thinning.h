/* A picture shows only some of a sample's synthetic rows, so only those need be made. */
#ifndef SMOTE_THINNING_H
#define SMOTE_THINNING_H

#include "sample/sample.h"

/*
 * The same real rows, and of the synthetic rows of class c about one in `strides[c]`, evenly
 * spread. It reads from `sample`, which must outlast it.
 */
Sample *sample_thinned(const Sample *sample, const size_t *strides);

#endif
