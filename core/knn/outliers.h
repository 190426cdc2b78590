/* One huge point would make its leaf's grid too coarse for the others, so it is not indexed. */
#ifndef SMOTE_KNN_OUTLIERS_H
#define SMOTE_KNN_OUTLIERS_H

#include "knn/embedding.h"

enum {
    MOST_OUTLIERS = 8 /* since every query is measured against each */
};

typedef struct Outliers {
    uint32_t positions[MOST_OUTLIERS];
    size_t count;
} Outliers;

/* Takes them out of the cloud, unless there are too many. */
Outliers set_aside_outliers(SmoteJob *job, PointCloud *cloud);

#endif
