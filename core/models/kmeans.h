/* k-means under a Metric. A centre has its cluster's mean numbers and commonest codes. */
#ifndef SMOTE_KMEANS_H
#define SMOTE_KMEANS_H

#include "knn/knn.h"

/*
 * Parts `points` into `count` clusters, from 1 to as many as there are points. None is empty, even
 * if that means parting equal points. The first point of each is the one nearest to its centre.
 */
Points *kmeans(SmoteJob *job, const Metric *metric, const Points *points, size_t count,
               uint64_t stream);

#endif
