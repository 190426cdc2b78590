/* Edited nearest neighbours: Wilson (1972). */
#include "samplers/cleaning.h"

struct Options {
    SamplerOptions common;
    int64_t k;
    int vote, classes;
};

typedef struct Ballot {
    const Cleaning *cleaning;
    const uint32_t *queries;
    int vote;
} Ballot;

static size_t votes_for(ClassId class_id, const ClassId *votes, size_t count)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += votes[i] == class_id;
    return total;
}

/* A tie goes to the lowest label. */
static bool is_outvoted(ClassId own, const ClassId *votes, size_t count)
{
    size_t own_votes = votes_for(own, votes, count);
    for (size_t i = 0; i < count && own_votes * 2 <= count; i++) {
        size_t rival_votes = votes[i] == own ? 0 : votes_for(votes[i], votes, count);
        if (rival_votes > own_votes || (rival_votes == own_votes && votes[i] < own))
            return true;
    }
    return false;
}

static void judge(void *context, size_t query, const Neighbor *neighbors, size_t count)
{
    const Ballot *ballot = context;
    const Frame *frame = ballot->cleaning->frame;
    ClassId votes[MAX_NEIGHBORS];
    for (size_t i = 0; i < count; i++)
        votes[i] = frame->ordered_classes[neighbors[i].position];
    uint32_t point = ballot->queries[query];
    ClassId own = frame->classes[point];
    ballot->cleaning->condemned[point] = ballot->vote == VOTE_MODE
                                             ? is_outvoted(own, votes, count)
                                             : votes_for(own, votes, count) < count;
}

void edit_by_neighbors(Sample *sample, size_t k, int vote, int classes, int scale)
{
    Cleaning cleaning = cleaning_begin(sample, classes, scale);
    Points queries = frame_points_of(cleaning.frame, cleaning.cleaned);
    knn_search(sample->table->job, &(Search){.metric = &cleaning.metric,
                                             .references = frame_points(cleaning.frame),
                                             .queries = queries,
                                             .k = k,
                                             .visit = judge,
                                             .context = &(Ballot){&cleaning, queries.rows, vote}});
    cleaning_finish(&cleaning, "edited_nn",
                    "Other classes surround each of its rows. Use edited_nn with vote 'mode' or a "
                    "smaller k, or the milder tomek_links; or leave the class out with filter.");
}

static void edited_nn(Sample *sample, const Options *options)
{
    edit_by_neighbors(sample, (size_t)options->k, options->vote, options->classes,
                      options->common.scale);
}

const SmoteFunction EDITED_NN_FUNCTION = {
    .name = "edited_nn",
    .summary = "Drops rows whose nearest neighbours disagree with their label",
    PARAMETERS(SOURCE_AND_LABEL, TAKES_NEIGHBORS(k, 3), VOTE, CLEANED_CLASSES, EMIT, SCALE,
               ROLES_AND_FILTER),
    SAMPLER(edited_nn),
};
