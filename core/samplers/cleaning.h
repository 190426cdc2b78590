/* The frame of every cleaner: it condemns rows by their neighbours, and they all go at once. */
#ifndef SMOTE_CLEANING_H
#define SMOTE_CLEANING_H

#include "samplers/sampler.h"

enum {
    CLASSES_NOT_MINORITY,
    CLASSES_ALL
};

enum {
    VOTE_ALL,
    VOTE_MODE
};

#define CLEANED_CLASSES \
    PARAMETER(classes, CHOICE, .default_text = "not minority", CHOICES("not minority", "all"))
#define VOTE PARAMETER(vote, CHOICE, .default_text = "all", CHOICES("all", "mode"))

/* The cleaners that other samplers build on. */
void remove_tomek_links(Sample *sample, int classes, int scale);
void edit_by_neighbors(Sample *sample, size_t k, int vote, int classes, int scale);

typedef struct Cleaning {
    Sample *sample;
    SmoteMark mark;
    Frame *frame;
    Metric metric;
    bool *cleaned;   /* for each class: whether it may lose rows */
    bool *condemned; /* for each point; set by the cleaner */
} Cleaning;

Cleaning cleaning_begin(Sample *sample, int classes, int scale);

/* Drops the rows, and frees all that was allocated since the start. Fails if a class would go. */
void cleaning_finish(const Cleaning *cleaning, const char *method, const char *remedy);

#endif
