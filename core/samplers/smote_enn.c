/* Batista, Prati and Monard (2004). */
#include "samplers/cleaning.h"
#include "samplers/smote.h"

struct Options {
    SamplerOptions common;
    int64_t k;
};

static void smote_enn(Sample *sample, const Options *options)
{
    smote_grow(sample, &options->common, (size_t)options->k);
    if (count_classes_present(sample) > 1)
        clean_by_vote(sample, 3, VOTE_ALL, CLASSES_OF_SEVERAL_ROWS, options->common.scale);
}

const SmoteFunction SMOTE_ENN_FUNCTION = {
    .name = "smote_enn",
    .summary = "smote, then edited_nn on all classes",
    PARAMETERS(SOURCE_AND_LABEL, TAKES_NEIGHBORS(k, 5), INTERPOLATION_OPTIONS),
    OVERSAMPLER(smote_enn),
};
