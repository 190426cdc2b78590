/* Edited nearest neighbours: Wilson (1972). */
#include "samplers/cleaning.h"

struct Options {
    SamplerOptions common;
    int64_t k;
    int vote, classes;
};

typedef struct Ballot {
    const Cleaning *cleaning;
    const uint32_t *positions;
    int vote;
} Ballot;

static void judge(void *context, size_t query, const Neighbor *neighbors, size_t count)
{
    const Ballot *ballot = context;
    uint32_t position = ballot->positions[query];
    ballot->cleaning->removed[position] =
        loses_vote_of(ballot->cleaning, ballot->vote, position, neighbors, count);
}

void clean_by_vote(Sample *sample, size_t k, int vote, int classes, int scale)
{
    Cleaning cleaning = cleaning_begin(sample, classes, scale);
    Queries queries = queries_new(&cleaning);
    for (size_t position = 0; position < cleaning.everyone.count; position++)
        if (cleaning.cleaned[cleaning.classes[position]])
            queries_add(&queries, &cleaning, position);
    knn_search(cleaning.job, &(Search){.metric = &cleaning.metric,
                                       .references = cleaning.everyone,
                                       .queries = queries.points,
                                       .k = k,
                                       .visit = judge,
                                       .context = &(Ballot){&cleaning, queries.positions, vote}});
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
