/* Tomek (1976). */
#include "samplers/cleaning.h"

struct Options {
    SamplerOptions common;
    int classes;
};

typedef struct Nearest {
    uint32_t *positions;
    bool *coincides;
} Nearest;

static void keep_nearest(void *context, size_t position, const Neighbor *neighbors, size_t count)
{
    Nearest *nearest = context;
    nearest->positions[position] = count ? neighbors[0].position : (uint32_t)position;
    nearest->coincides[position] = count && neighbors[0].distance == 0;
}

static void link_if_opposed(const Cleaning *cleaning, size_t position, size_t other)
{
    const Frame *frame = cleaning->frame;
    uint32_t a = frame->order[position], b = frame->order[other];
    if (frame->classes[a] != frame->classes[b])
        cleaning->condemned[a] = cleaning->condemned[b] = true;
}

/*
 * Rows at one spot are all each other's nearest, and a tie-break would link only the first two.
 * Instead, those of different classes pair off. The first row of a spot is the nearest of all the
 * rest, and keeps the stack of those still unpaired, which are all of one class.
 */
static void link_coinciding(const Cleaning *cleaning, const Nearest *nearest)
{
    const Frame *frame = cleaning->frame;
    SmoteJob *job = cleaning->sample->table->job;
    uint32_t *top = SMOTE_NEW(job, uint32_t, frame->count); /* positions plus 1 */
    uint32_t *below = SMOTE_NEW(job, uint32_t, frame->count);
    for (size_t position = 0; position < frame->count; position++) {
        smote_check_step(job, position);
        if (!nearest->coincides[position])
            continue;
        uint32_t *waiting = &top[SMOTE_MIN(position, nearest->positions[position])];
        if (*waiting)
            link_if_opposed(cleaning, position, *waiting - 1);
        if (cleaning->condemned[frame->order[position]]) {
            *waiting = below[*waiting - 1];
        } else {
            below[position] = *waiting;
            *waiting = (uint32_t)position + 1;
        }
    }
}

void remove_tomek_links(Sample *sample, int classes, int scale)
{
    SmoteJob *job = sample->table->job;
    Cleaning cleaning = cleaning_begin(sample, classes, scale);
    Points everyone = frame_points(cleaning.frame);
    Nearest nearest = {SMOTE_NEW(job, uint32_t, everyone.count),
                       SMOTE_NEW(job, bool, everyone.count)};
    knn_search(job, &(Search){.metric = &cleaning.metric,
                              .references = everyone,
                              .queries = everyone,
                              .k = 1,
                              .visit = keep_nearest,
                              .context = &nearest});
    link_coinciding(&cleaning, &nearest);
    for (size_t position = 0; position < everyone.count; position++) {
        smote_check_step(job, position);
        uint32_t other = nearest.positions[position];
        if (!nearest.coincides[position] && nearest.positions[other] == position)
            link_if_opposed(&cleaning, position, other);
    }
    cleaning_finish(&cleaning, "tomek_links",
                    "Each of its rows is closest to another class. Leave it out with filter, or "
                    "use a method that does not clean.");
}

static void tomek_links(Sample *sample, const Options *options)
{
    remove_tomek_links(sample, options->classes, options->common.scale);
}

const SmoteFunction TOMEK_LINKS_FUNCTION = {
    .name = "tomek_links",
    .summary = "Drops rows that are mutual nearest neighbours with a row of another class",
    PARAMETERS(SOURCE_AND_LABEL, CLEANED_CLASSES, EMIT, SCALE, ROLES_AND_FILTER),
    SAMPLER(tomek_links),
};
