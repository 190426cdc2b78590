/* The rows that an over-sampler adds to one class, each made from its number when it is read. */
#ifndef SMOTE_OFFSPRING_H
#define SMOTE_OFFSPRING_H

#include "sample/parents.h"

/* Marks a partner of another class, toward which the step stays below half. */
#define FOREIGN_PARTNER (UINT32_C(1) << 31)

/* Bases and partners are numbers of parents. */
typedef struct Lineage {
    const uint32_t *bases;
    const uint32_t *quota_ends; /* base i makes the rows from quota_ends[i - 1] to quota_ends[i] */
    const uint32_t *partners;   /* partner_count for each base; with none, bases are copied */
    const bool *steps_away;     /* for each base, or NULL: its gaps are from 0 down to -out_step */
    double out_step;
    size_t base_count, partner_count;
    uint64_t partner_stream, gap_stream;
} Lineage;

void offspring_add(Sample *sample, ClassId class_id, const Parents *parents, Lineage lineage);

#endif
