/* Batista, Bazzan and Monard (2003). */
#include "samplers/cleaning.h"
#include "samplers/smote.h"

struct Options {
    SamplerOptions common;
    int64_t k;
};

static void smote_tomek(Sample *sample, const Options *options)
{
    smote_grow(sample, &options->common, (size_t)options->k);
    if (count_classes_present(sample) > 1)
        clean_tomek_links(sample, CLASSES_OF_SEVERAL_ROWS, options->common.scale);
}

const SmoteFunction SMOTE_TOMEK_FUNCTION = {
    .name = "smote_tomek",
    .summary = "smote, then tomek_links on all classes",
    PARAMETERS(SOURCE_AND_LABEL, TAKES_NEIGHBORS(k, 5), INTERPOLATION_OPTIONS),
    OVERSAMPLER(smote_tomek),
};
