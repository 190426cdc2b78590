/* One-sided selection: Kubat and Matwin (1997). */
#include "samplers/cleaning.h"

struct Options {
    SamplerOptions common;
    int classes;
};

/*
 * Each class but the minority has one row drawn at random. Its other rows go if that row is nearer
 * to them than any of the minority is.
 */
static void remove_redundant_rows(const Cleaning *cleaning, const KnnIndex *index, int64_t seed)
{
    const Points *everyone = &cleaning->everyone;
    const uint32_t *order = cleaning_shuffled(cleaning, seed);
    uint32_t *drawn = SMOTE_NEW(cleaning->job, uint32_t, cleaning->sample->table->class_count);
    for (size_t i = 0; i < everyone->count; i++)
        drawn[cleaning->classes[order[i]]] = order[i];

    bool *outside_minority = SMOTE_NEW(cleaning->job, bool, everyone->count);
    Queries queries = queries_new(cleaning);
    for (size_t position = 0; position < everyone->count; position++) {
        outside_minority[position] = cleaning->classes[position] != cleaning->minority;
        if (outside_minority[position] && position != drawn[cleaning->classes[position]])
            queries_add(&queries, cleaning, position);
    }
    const Neighbor *minority = cleaning_nearest(cleaning, index, &queries, outside_minority);
    for (size_t query = 0; query < queries.points.count; query++) {
        smote_check_step(cleaning->job, query);
        uint32_t position = queries.positions[query];
        cleaning->removed[position] =
            knn_distance(&cleaning->metric, everyone, position, everyone,
                         drawn[cleaning->classes[position]]) < minority[query].distance;
    }
}

static void one_sided_selection(Sample *sample, const Options *options)
{
    Cleaning cleaning = cleaning_begin(sample, options->classes, options->common.scale);
    size_t count = cleaning.everyone.count;
    const KnnIndex *index = cleaning_index(&cleaning, 2);
    remove_redundant_rows(&cleaning, index, options->common.seed);
    bool *redundant = memcpy(SMOTE_NEW(cleaning.job, bool, count), cleaning.removed, count);
    remove_tomek_links(&cleaning, index);

    /* A class whose every remaining row is in a link keeps those rows. */
    const size_t *sizes = cleaning_class_sizes(&cleaning);
    for (size_t position = 0; position < count; position++)
        if (sizes[cleaning.classes[position]] == 0)
            cleaning.removed[position] = redundant[position];
    cleaning_finish(&cleaning);
}

const SmoteFunction ONE_SIDED_SELECTION_FUNCTION = {
    .name = "one_sided_selection",
    .summary = "Drops rows far from the minority, then Tomek links",
    PARAMETERS(SOURCE_AND_LABEL, CLEANED_CLASSES, RANDOM_SEED, CLEANING_OPTIONS),
    SAMPLER(one_sided_selection),
};
