/* The numbers of a synthetic row: a weighted mean of its parents', and noise. */
#ifndef SMOTE_BLEND_H
#define SMOTE_BLEND_H

#include "sample/parents.h"
#include "synthesis/population.h"

enum {
    MOST_PARENTS = 3
};

/* The real rows behind one synthetic row, as points of the population. */
typedef struct Family {
    const uint32_t *relatives; /* the base, then its neighbours */
    size_t relative_count;
    uint32_t parents[MOST_PARENTS], heaviest;
    double weights[MOST_PARENTS];
    size_t parent_count;
    double noise; /* in deviations of the relatives */
    uint64_t noise_stream;
} Family;

typedef struct Blender Blender;

/* Parent i is point i. */
Blender *blender_new(const Population *population, const Parents *parents);

/* Sets the numeric column `index` of reader->row. It takes its gaps, type and spelling from
 * `donor`. */
void blend_column(const Blender *blender, const Family *family, size_t index, uint32_t donor,
                  RowReader *reader);

#endif
