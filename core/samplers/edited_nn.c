/* Edited nearest neighbours: Wilson (1972). */
#include "samplers/cleaning.h"

struct Options {
    SamplerOptions common;
    int64_t k;
    int vote, classes;
};

enum {
    /* With fewer features, a whole search is as cheap as the two partial ones below. */
    LEAST_FEATURES_FOR_TWO_STEPS = 8,
    LEAST_ROWS_FOR_TWO_STEPS = 10000,
};

typedef struct Ballot {
    const Cleaning *cleaning;
    const uint32_t *positions;
    int vote;
    Neighbor *nearest_others; /* by query */
} Ballot;

static void judge(void *context, size_t query, const Neighbor *neighbors, size_t count)
{
    const Ballot *ballot = context;
    uint32_t position = ballot->positions[query];
    ballot->cleaning->removed[position] =
        loses_vote_of(ballot->cleaning, ballot->vote, position, neighbors, count);
}

static void keep_nearest_other(void *context, size_t query, const Neighbor *neighbors, size_t count)
{
    ((const Ballot *)context)->nearest_others[query] = *neighbors;
}

static size_t list_nearest_other(void *context, size_t query, Neighbor *shortlist)
{
    *shortlist = ((const Ballot *)context)->nearest_others[query];
    return 1;
}

static void remove_if_found(void *context, size_t query, const Neighbor *neighbors, size_t count)
{
    const Ballot *ballot = context;
    ballot->cleaning->removed[ballot->positions[query]] = count > 0;
}

/*
 * Under the vote 'all', a row goes if the nearest row of another class is among its k nearest. That
 * row is quick to find while the other classes are small. The second search, of the row's own
 * class, stops as soon as it has met k nearer ones.
 */
static void clean_in_two_steps(const Cleaning *cleaning, ClassId class_id, size_t k)
{
    SmoteJob *job = cleaning->job;
    SmoteMark mark = smote_mark(job);
    Queries queries = queries_new(cleaning);
    bool *excluded = SMOTE_NEW(job, bool, cleaning->everyone.count);
    for (size_t position = 0; position < cleaning->everyone.count; position++) {
        excluded[position] = cleaning->classes[position] == class_id;
        if (excluded[position])
            queries_add(&queries, cleaning, position);
    }
    Ballot ballot = {cleaning, queries.positions, VOTE_ALL,
                     SMOTE_NEW(job, Neighbor, queries.points.count)};
    Search search = {&cleaning->metric,    cleaning->everyone,          queries.points,    .k = 1,
                     .excluded = excluded, .visit = keep_nearest_other, .context = &ballot};
    knn_search(job, &search);

    for (size_t position = 0; position < cleaning->everyone.count; position++)
        excluded[position] = !excluded[position];
    search.k = k;
    search.shortlist = list_nearest_other;
    search.visit = remove_if_found;
    knn_search(job, &search);
    smote_release(job, mark);
}

static bool two_steps_pay(const Cleaning *cleaning, ClassId class_id)
{
    size_t count = cleaning->everyone.count;
    /* The size comes first, since an empty table has no class to look up. */
    return count >= LEAST_ROWS_FOR_TWO_STEPS && cleaning->cleaned[class_id] &&
           count - cleaning->sample->class_sizes[class_id] <= count / 4 &&
           cleaning->metric.numbers + cleaning->metric.categories >= LEAST_FEATURES_FOR_TWO_STEPS;
}

void clean_by_vote(Sample *sample, size_t k, int vote, int classes, int scale)
{
    Cleaning cleaning = cleaning_begin(sample, classes, scale);
    ClassId largest = largest_class(sample->table, sample->class_sizes);
    bool apart = vote == VOTE_ALL && two_steps_pay(&cleaning, largest);
    if (apart)
        clean_in_two_steps(&cleaning, largest, k);
    Queries queries = queries_new(&cleaning);
    for (size_t position = 0; position < cleaning.everyone.count; position++) {
        ClassId class_id = cleaning.classes[position];
        if (cleaning.cleaned[class_id] && !(apart && class_id == largest))
            queries_add(&queries, &cleaning, position);
    }
    knn_search(cleaning.job,
               &(Search){.metric = &cleaning.metric,
                         .references = cleaning.everyone,
                         .queries = queries.points,
                         .k = k,
                         .visit = judge,
                         .context = &(Ballot){&cleaning, queries.positions, .vote = vote}});
    cleaning_refuse_erasure(
        &cleaning, "edited_nn",
        "Other classes surround each of its rows. Use edited_nn with vote 'mode' or a "
        "smaller k, or the milder tomek_links; or leave the class out with filter.");
    cleaning_finish(&cleaning);
}

static void edited_nn(Sample *sample, const Options *options)
{
    clean_by_vote(sample, (size_t)options->k, options->vote, options->classes,
                  options->common.scale);
}

const SmoteFunction EDITED_NN_FUNCTION = {
    .name = "edited_nn",
    .summary = "Drops rows whose nearest neighbours disagree with their label",
    PARAMETERS(SOURCE_AND_LABEL, TAKES_NEIGHBORS(k, 3), VOTE, CLEANED_CLASSES, CLEANING_OPTIONS),
    SAMPLER(edited_nn),
};
