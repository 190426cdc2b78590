/*
 * Choosing among candidates so that a class's means come out as they really are. A small class
 * would otherwise miss them by chance, and a model trained on it would be that much worse.
 */
#ifndef SMOTE_MATCHING_H
#define SMOTE_MATCHING_H

#include "synthesis/training.h"

enum {
    MATCHING_CHOICES = 3
};

typedef struct Matching Matching;

Matching *matching_new(const Training *training);

/* Returns which candidate best offsets those of the class chosen so far, and counts it in. */
size_t matching_choose(Matching *matching, ClassId class_id,
                       const Features candidates[MATCHING_CHOICES]);

#endif
