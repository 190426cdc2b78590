/* The rows that a sampler adds to one class, each made from its number when it is read. */
#ifndef SMOTE_OFFSPRING_H
#define SMOTE_OFFSPRING_H

#include "features/frame.h"
#include "sample/parents.h"

/* Marks a partner of another class, toward which the step stays below half. */
#define FOREIGN_PARTNER (UINT32_C(1) << 31)

/* How far each number of a new row lies from its base's. */
typedef struct Displacement {
    /* Runs as a task. `base` counts from 0 among the bases, and `stream` is the row's own. */
    void (*offsets)(const void *context, size_t base, uint64_t stream, double *offsets);
    const void *context;
} Displacement;

/*
 * Which parents the rows have. A row lies between its base and a random one of the base's partners.
 * Without partners it is the base displaced, and without a displacement a copy.
 */
typedef struct Lineage {
    const uint32_t *bases;      /* numbers of parents, as partners are */
    const uint32_t *quota_ends; /* base i makes the rows from quota_ends[i - 1] to quota_ends[i] */
    const uint32_t *partners;   /* partner_count for each base */
    size_t base_count, partner_count;
    const bool *steps_away; /* for each base, or NULL: its gaps are from 0 down to -out_step */
    double out_step;
    Displacement displacement;
    uint64_t partner_stream, gap_stream;
} Lineage;

/* Loads the points whose entry is not 0, and sets that entry to the parent's number. */
Parents *parents_of_points(const Frame *frame, uint32_t *parent_of_point);

void offspring_add(Sample *sample, ClassId class_id, const Parents *parents, Lineage lineage);

#endif
