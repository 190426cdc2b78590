/*
 * What every cleaner shares: it marks rows for removal by their neighbours, and they all go at the
 * end. Rows are known by their position in the frame's order.
 */
#ifndef SMOTE_CLEANING_H
#define SMOTE_CLEANING_H

#include "samplers/sampler.h"

enum {
    CLASSES_NOT_MINORITY,
    CLASSES_ALL,
    /* After an over-sampler, a class of one row is one that it was told to leave as it is. */
    CLASSES_OF_SEVERAL_ROWS,
};

enum {
    VOTE_ALL,
    VOTE_MODE
};

#define CLEANED_CLASSES \
    PARAMETER(classes, CHOICE, .default_text = "not minority", CHOICES("not minority", "all"))
#define VOTE PARAMETER(vote, CHOICE, .default_text = "all", CHOICES("all", "mode"))
#define CLEANING_OPTIONS EMIT, SCALE, ROLES_AND_FILTER, PARTITION_BY

typedef struct Cleaning {
    Sample *sample;
    SmoteJob *job;
    SmoteMark mark;
    Frame *frame;
    Metric metric;
    Points everyone;
    const ClassId *classes; /* by position */
    ClassId minority;       /* NO_CLASS if no row has a label */
    bool *cleaned;          /* for each class: whether it may lose rows */
    bool *removed;          /* by position; set by the cleaner */
} Cleaning;

Cleaning cleaning_begin(Sample *sample, int classes, int scale);
/* For each class, the rows that are not removed. */
size_t *cleaning_class_sizes(const Cleaning *cleaning);
/* The removed rows as a search's `excluded`: NULL if there are none, which is quicker. */
const bool *cleaning_exclusions(const Cleaning *cleaning);
/* Fails if every row of a class is removed. In a partition, the class keeps its rows instead. */
void cleaning_refuse_erasure(const Cleaning *cleaning, const char *method, const char *remedy);
/* Drops the rows, and frees all that was allocated since the start. */
void cleaning_finish(const Cleaning *cleaning);

/* Every position, in an order drawn from the seed. */
uint32_t *cleaning_shuffled(const Cleaning *cleaning, int64_t seed);

/* Of every row, for about this many searches from each. */
const KnnIndex *cleaning_index(const Cleaning *cleaning, size_t passes);

/* Some of the rows, to search from. */
typedef struct Queries {
    Points points;
    uint32_t *positions, *rows;
} Queries;

/* Empty, with room for every row. */
Queries queries_new(const Cleaning *cleaning);

static inline void queries_add(Queries *queries, const Cleaning *cleaning, size_t position)
{
    queries->positions[queries->points.count] = (uint32_t)position;
    queries->rows[queries->points.count++] = cleaning->everyone.rows[position];
}

/* Each query's nearest row that is not `excluded`, by query. With none, it is infinitely far. */
Neighbor *cleaning_nearest(const Cleaning *cleaning, const KnnIndex *index, const Queries *queries,
                           const bool *excluded);

/* Whether the classes of a row's neighbours go against its own. A tie goes to the lowest label. */
bool loses_vote(int vote, ClassId own, const ClassId *votes, size_t count);
/* The same for the row at `position`, as a search gives its neighbours. */
bool loses_vote_of(const Cleaning *cleaning, int vote, size_t position, const Neighbor *neighbors,
                   size_t count);

/* The cleaners that other samplers build on. They leave out rows that are already removed. */
void remove_tomek_links(const Cleaning *cleaning, const KnnIndex *index);
void clean_tomek_links(Sample *sample, int classes, int scale);
void clean_by_vote(Sample *sample, size_t k, int vote, int classes, int scale);

#endif
