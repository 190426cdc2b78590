/* The frame of every cleaner: it condemns rows by their neighbours, and they all go at once. */
#ifndef SMOTE_CLEANING_H
#define SMOTE_CLEANING_H

#include "samplers/sampler.h"

typedef struct Cleaning {
    Sample *sample;
    SmoteMark mark;
    Frame *frame;
    Metric metric;
    bool *cleaned;   /* for each class: whether it may lose rows */
    bool *condemned; /* for each point; set by the cleaner */
} Cleaning;

Cleaning cleaning_begin(Sample *sample, const SmoteOptions *options);

/* Drops the rows, and frees all that was allocated since the start. Fails if a class would go. */
void cleaning_finish(const Cleaning *cleaning, const char *method, const char *remedy);

#endif
