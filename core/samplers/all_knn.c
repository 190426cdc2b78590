/* All k-NN: Tomek (1976). */
#include "samplers/editing.h"

struct Options {
    SamplerOptions common;
    int64_t k;
    int vote, classes;
};

static void all_knn(Sample *sample, const Options *options)
{
    size_t k = (size_t)options->k;
    Editing *editing =
        editing_begin(sample, k, options->vote, options->classes, options->common.scale);
    for (size_t neighbors = 1; neighbors <= k; neighbors++)
        if (editing_pass(editing, neighbors) == PASS_WENT_TOO_FAR)
            break;
    editing_finish(editing);
}

const SmoteFunction ALL_KNN_FUNCTION = {
    .name = "all_knn",
    .summary = "edited_nn with 1 neighbour, then 2, and so on up to k",
    PARAMETERS(SOURCE_AND_LABEL, TAKES_NEIGHBORS(k, 3), VOTE, CLEANED_CLASSES, CLEANING_OPTIONS),
    SAMPLER(all_knn),
};
