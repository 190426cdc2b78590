/* Repeated edited nearest neighbours: Tomek (1976). */
#include "samplers/editing.h"

struct Options {
    SamplerOptions common;
    int64_t k;
    int vote, classes;
};

enum {
    MOST_PASSES = 100
};

static void repeated_enn(Sample *sample, const Options *options)
{
    size_t k = (size_t)options->k;
    Editing *editing =
        editing_begin(sample, k, options->vote, options->classes, options->common.scale);
    for (int pass = 0; pass < MOST_PASSES; pass++)
        if (editing_pass(editing, k) != PASS_REMOVED_ROWS)
            break;
    editing_finish(editing);
}

const SmoteFunction REPEATED_ENN_FUNCTION = {
    .name = "repeated_enn",
    .summary = "edited_nn again and again, until it drops no more rows",
    PARAMETERS(SOURCE_AND_LABEL, TAKES_NEIGHBORS(k, 3), VOTE, CLEANED_CLASSES, CLEANING_OPTIONS),
    SAMPLER(repeated_enn),
};
