/*
 * In many dimensions boxes rule out nothing, but most neighbours may be among the few points near
 * the centre of the cloud: its hubs (Radovanović, Nanopoulos and Ivanović, 2010). A scan from the
 * centre outwards meets them first, and then turns the rest away on fewer coordinates.
 */
#ifndef SMOTE_KNN_SHELLS_H
#define SMOTE_KNN_SHELLS_H

#include "knn/embedding.h"

/* If a sample shows hubs, orders the references from the centre outwards and returns true. */
bool order_in_shells(SmoteJob *job, const PointCloud *references, size_t queries);

#endif
