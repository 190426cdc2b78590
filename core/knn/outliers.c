#include "knn/outliers.h"

#include <string.h>

#include "support/vector.h"

/* A typical point's largest coordinate is 1. */
static const float FAR = 1024;

static bool is_far(const float *point, size_t width)
{
    Int4 far = {0};
    for (size_t i = 0; i < width; i += 4)
        far |= absolute4(*(const Float4 *)(point + i)) > FAR;
    return far[0] | far[1] | far[2] | far[3];
}

Outliers set_aside_outliers(SmoteJob *job, PointCloud *cloud)
{
    Outliers outliers = {0};
    size_t places[MOST_OUTLIERS], count = 0, width = cloud->width;
    for (size_t i = 0; i < cloud->count; i++) {
        smote_check_step(job, i);
        if (!is_far(cloud->coordinates + i * width, width))
            continue;
        if (count == MOST_OUTLIERS || count + 1 == cloud->count)
            return outliers;
        places[count++] = i;
    }
    while (count > 0) {
        size_t place = places[--count], last = --cloud->count;
        outliers.positions[outliers.count++] = cloud->positions[place];
        cloud->positions[place] = cloud->positions[last];
        memmove(cloud->coordinates + place * width, cloud->coordinates + last * width,
                width * sizeof(float));
    }
    return outliers;
}
