/* Tomek (1976). */
#include "samplers/cleaning.h"

struct Options {
    SamplerOptions common;
    int classes;
};

/* The nearest other row of each remaining row, by position. */
static Neighbor *nearest_by_position(const Cleaning *cleaning, const KnnIndex *index,
                                     Queries *queries)
{
    size_t count = cleaning->everyone.count;
    for (size_t position = 0; position < count; position++)
        if (!cleaning->removed[position])
            queries_add(queries, cleaning, position);
    Neighbor *nearest = cleaning_nearest(cleaning, index, queries,
                                         queries->points.count < count ? cleaning->removed : NULL);
    SMOTE_RESERVE(cleaning->job, nearest, count);
    for (size_t query = queries->points.count; query-- > 0;)
        nearest[queries->positions[query]] = nearest[query];
    return nearest;
}

static bool is_linked(const Cleaning *cleaning, const Neighbor *nearest, size_t position)
{
    size_t other = nearest[position].position;
    return !cleaning->removed[position] && nearest[other].position == position &&
           cleaning->classes[other] != cleaning->classes[position];
}

/*
 * A tie goes to the row's own class. Otherwise rows that are equal, as in a table of flags, would
 * pair off across classes, and much of the minority would go.
 */
static void break_tied_links(const Cleaning *cleaning, const KnnIndex *index, Queries *queries,
                             ClassId class_id, Neighbor *nearest)
{
    SmoteMark mark = smote_mark(cleaning->job);
    bool *excluded = SMOTE_NEW(cleaning->job, bool, cleaning->everyone.count);
    queries->points.count = 0;
    for (size_t position = 0; position < cleaning->everyone.count; position++) {
        excluded[position] = cleaning->classes[position] != class_id || cleaning->removed[position];
        if (!excluded[position] && is_linked(cleaning, nearest, position))
            queries_add(queries, cleaning, position);
    }
    const Neighbor *own = cleaning_nearest(cleaning, index, queries, excluded);
    for (size_t query = 0; query < queries->points.count; query++)
        if (own[query].distance == nearest[queries->positions[query]].distance)
            nearest[queries->positions[query]] = own[query];
    smote_release(cleaning->job, mark);
}

void remove_tomek_links(const Cleaning *cleaning, const KnnIndex *index)
{
    Queries queries = queries_new(cleaning);
    Neighbor *nearest = nearest_by_position(cleaning, index, &queries);
    for (size_t i = 0; i < cleaning->sample->table->class_count; i++)
        if (cleaning->sample->class_sizes[i] > 1)
            break_tied_links(cleaning, index, &queries, (ClassId)i, nearest);
    for (size_t position = 0; position < cleaning->everyone.count; position++)
        cleaning->removed[position] |= cleaning->cleaned[cleaning->classes[position]] &&
                                       is_linked(cleaning, nearest, position);
}

void clean_tomek_links(Sample *sample, int classes, int scale)
{
    Cleaning cleaning = cleaning_begin(sample, classes, scale);
    remove_tomek_links(&cleaning, cleaning_index(&cleaning, 1));
    cleaning_refuse_erasure(
        &cleaning, "tomek_links",
        "Each of its rows is closest to another class. Leave it out with filter, or "
        "use a method that does not clean.");
    cleaning_finish(&cleaning);
}

static void tomek_links(Sample *sample, const Options *options)
{
    clean_tomek_links(sample, options->classes, options->common.scale);
}

const SmoteFunction TOMEK_LINKS_FUNCTION = {
    .name = "tomek_links",
    .summary = "Drops rows that are mutual nearest neighbours with a row of another class",
    PARAMETERS(SOURCE_AND_LABEL, CLEANED_CLASSES, CLEANING_OPTIONS),
    SAMPLER(tomek_links),
};
