/* How much alike the rows of a group are, in each feature and in their label. */
#ifndef SMOTE_LIKENESS_H
#define SMOTE_LIKENESS_H

#include "features/frame.h"

/* How far some pairs of points differ in one feature. Unequal categories differ by 1. */
typedef struct Difference {
    double pairs, sum, squares;
} Difference;

/* One for each number, then each category. */
Difference *differences_new(const Table *table);
void differences_add(Difference *differences, const Frame *frame, size_t a, size_t b);

/* NaN without a pair. */
static inline double mean_difference(const Difference *difference)
{
    return difference->sum / difference->pairs;
}

typedef struct LabelLikeness {
    /* As Cohen's kappa: 1 if no group has two classes, and 0 if its rows agree only by chance. */
    double agreement, standard_error;
    double accompanied; /* the share of rows that have another in their group */
    double largest;     /* the share of rows in the largest group */
} LabelLikeness;

/* `groups` are as from group_hashes(). */
LabelLikeness label_likeness(const Sample *sample, const uint64_t *groups);

/* From 0 to 1: how much of the label a model could learn by recognising the groups. */
static inline double label_leak(LabelLikeness likeness)
{
    return likeness.agreement * likeness.accompanied;
}

#endif
