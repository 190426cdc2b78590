/*
 * What every over-sampler shares. growths_begin() finds the classes that are to grow. The sampler
 * then chooses the bases, which are the rows that new ones start from, and their partners, which
 * they move toward. growths_finish() turns those into rows.
 */
#ifndef SMOTE_GROWTH_H
#define SMOTE_GROWTH_H

#include "samplers/border.h"
#include "samplers/offspring.h"
#include "samplers/sampler.h"

/* One class that is to grow. Members, bases and partners are points of the frame. */
typedef struct Growth {
    ClassId class_id;
    size_t wanted; /* new rows */
    uint64_t stream;
    Points members;
    Metric metric;

    Points bases;
    uint32_t *quota_ends, *partners; /* as in a Lineage */
    size_t partner_count;
    Displacement displacement; /* for a sampler that has no partners */
} Growth;

typedef enum Scope {
    SCOPE_COPIES,      /* no distances */
    SCOPE_OWN_CLASS,   /* each class is searched, and scaled, alone */
    SCOPE_WHOLE_TABLE, /* one scale for all */
} Scope;

typedef struct Growths {
    Sample *sample;
    Frame *frame; /* NULL if no class is to grow */
    bool *grown;  /* for each class */
    Growth *first, *end;

    /* Optional: the points that, as bases, step away from their partners, by up to `out_step`. */
    const bool *steps_away;
    double out_step;
} Growths;

/* The size that each class should end with, from the options ratio and counts. */
static inline const size_t *growth_targets(const Sample *sample, const SamplerOptions *options)
{
    return targets_for_growth(sample->table, sample->class_sizes, &options->balance);
}

/* Also deals with the classes that are too small, as the option small_classes says. */
Growths growths_begin(Sample *sample, const size_t *targets, Scope scope,
                      const SamplerOptions *options);

/*
 * Shares the new rows among the members in proportion to `weights`, which has one for each point
 * of the frame, by largest remainder. Without weights, or if all are 0, shares them evenly and
 * returns false.
 */
bool growth_choose_bases(const Growths *growths, Growth *growth, const uint16_t *weights);

/*
 * Each base's k nearest among `candidates`. The step toward another class stays below half. Until
 * bases are chosen every member is one, so this is quicker afterwards.
 */
void growth_choose_partners(const Growths *growths, Growth *growth, const Points *candidates,
                            size_t k);

/* The first half of that, for a sampler that finds them itself. */
void growth_make_room_for_partners(const Growths *growths, Growth *growth, size_t candidates,
                                   size_t k);
/* Of every class, while every member is a base. */
const NeighborLists *growths_partners(const Growths *growths);

/* Adds the rows to the sample. */
void growths_finish(Growths *growths);

#endif
