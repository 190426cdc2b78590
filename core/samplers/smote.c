/* SMOTE: Chawla, Bowyer, Hall and Kegelmeyer (2002). */
#include "samplers/smote.h"

#include "samplers/growth.h"

struct Options {
    SamplerOptions common;
    int64_t k;
};

void smote_grow(Sample *sample, const SamplerOptions *options, size_t k)
{
    Growths growths =
        growths_begin(sample, growth_targets(sample, options), SCOPE_OWN_CLASS, options);
    for (Growth *growth = growths.first; growth < growths.end; growth++) {
        growth_choose_bases(&growths, growth, NULL);
        growth_choose_partners(&growths, growth, &growth->members, k);
    }
    growths_finish(&growths);
}

static void smote(Sample *sample, const Options *options)
{
    smote_grow(sample, &options->common, (size_t)options->k);
}

const SmoteFunction SMOTE_FUNCTION = {
    .name = "smote",
    .summary = "Grows the small classes with rows between each row and its nearest neighbours",
    PARAMETERS(SOURCE_AND_LABEL, TAKES_NEIGHBORS(k, 5), INTERPOLATION_OPTIONS),
    OVERSAMPLER(smote),
    .needs_only_grown_classes = true,
};
