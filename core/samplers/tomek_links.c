/* Tomek (1976). */
#include "samplers/cleaning.h"

struct Options {
    SamplerOptions common;
    int classes;
};

static void find_nearest(const Cleaning *cleaning, const KnnIndex *index, const Queries *queries,
                         Neighbor *nearest)
{
    SmoteMark mark = smote_mark(cleaning->job);
    const Neighbor *found =
        cleaning_nearest(cleaning, index, queries, cleaning_exclusions(cleaning));
    for (size_t query = 0; query < queries->points.count; query++)
        nearest[queries->positions[query]] = found[query];
    smote_release(cleaning->job, mark);
}

/*
 * By position, the nearest other row of each row that may be in a link; the rest are their own.
 * One end of every link is outside the largest class, so only the rows of that class which are
 * nearest to such a row need a search.
 */
static Neighbor *nearest_by_position(const Cleaning *cleaning, const KnnIndex *index,
                                     Queries *queries)
{
    size_t count = cleaning->everyone.count;
    ClassId largest = largest_class(cleaning->sample->table, cleaning_class_sizes(cleaning));
    Neighbor *nearest = SMOTE_NEW(cleaning->job, Neighbor, count);
    for (uint32_t position = 0; position < count; position++) {
        nearest[position].position = position;
        if (!cleaning->removed[position] && cleaning->classes[position] != largest)
            queries_add(queries, cleaning, position);
    }
    find_nearest(cleaning, index, queries, nearest);

    bool *pointed_at = SMOTE_NEW(cleaning->job, bool, count);
    for (size_t query = 0; query < queries->points.count; query++)
        pointed_at[nearest[queries->positions[query]].position] = true;
    queries->points.count = 0;
    for (size_t position = 0; position < count; position++)
        if (pointed_at[position] && !cleaning->removed[position] &&
            cleaning->classes[position] == largest)
            queries_add(queries, cleaning, position);
    find_nearest(cleaning, index, queries, nearest);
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
