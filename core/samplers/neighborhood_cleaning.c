/* The neighbourhood cleaning rule: Laurikkala (2001). */
#include <stdatomic.h>

#include "samplers/cleaning.h"

struct Options {
    SamplerOptions common;
    int64_t k;
    double threshold;
};

typedef struct Verdicts {
    const Cleaning *cleaning;
    atomic_bool *misleads; /* by position: a neighbour of a minority row that lost its vote */
} Verdicts;

static void judge(void *context, size_t position, const Neighbor *neighbors, size_t count)
{
    const Verdicts *verdicts = context;
    const Cleaning *cleaning = verdicts->cleaning;
    if (!loses_vote_of(cleaning, VOTE_MODE, position, neighbors, count))
        return;
    cleaning->removed[position] = cleaning->classes[position] != cleaning->minority;
    for (size_t i = 0; i < count && !cleaning->removed[position]; i++)
        atomic_store_explicit(&verdicts->misleads[neighbors[i].position], true,
                              memory_order_relaxed);
}

static void neighborhood_cleaning(Sample *sample, const Options *options)
{
    Cleaning cleaning = cleaning_begin(sample, CLASSES_NOT_MINORITY, options->common.scale);
    Verdicts verdicts = {&cleaning, SMOTE_NEW(cleaning.job, atomic_bool, cleaning.everyone.count)};
    knn_search(cleaning.job, &(Search){.metric = &cleaning.metric,
                                       .references = cleaning.everyone,
                                       .queries = cleaning.everyone,
                                       .k = (size_t)options->k,
                                       .visit = judge,
                                       .context = &verdicts});
    for (size_t position = 0; position < cleaning.everyone.count; position++) {
        ClassId class_id = cleaning.classes[position];
        double least = options->threshold * (double)sample->class_sizes[cleaning.minority];
        cleaning.removed[position] |= verdicts.misleads[position] && cleaning.cleaned[class_id] &&
                                      (double)sample->class_sizes[class_id] > least;
    }
    cleaning_refuse_erasure(&cleaning, "neighborhood_cleaning",
                            "Other classes surround its rows. Use a smaller k or the milder "
                            "tomek_links, or leave the class out with filter.");
    cleaning_finish(&cleaning);
}

const SmoteFunction NEIGHBORHOOD_CLEANING_FUNCTION = {
    .name = "neighborhood_cleaning",
    .summary = "Drops rows that their neighbours outvote, and those that outvote a minority row",
    PARAMETERS(SOURCE_AND_LABEL, TAKES_NEIGHBORS(k, 3),
               PARAMETER(threshold, REAL, .default_text = "0.5", .most = MAX_ROWS_READ),
               CLEANING_OPTIONS),
    SAMPLER(neighborhood_cleaning),
};
