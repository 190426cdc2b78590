#include "samplers/growth.h"

struct Options {
    SamplerOptions common;
};

static void random_oversample(Sample *sample, const Options *options)
{
    const size_t *targets =
        targets_for_growth(sample->table, sample->class_sizes, &options->common.balance);
    Growths growths = growths_begin(sample, targets, SCOPE_COPIES, &options->common);
    for (Growth *growth = growths.first; growth < growths.end; growth++)
        growth_choose_bases(&growths, growth, NULL);
    growths_finish(&growths);
}

const SmoteFunction RANDOM_OVERSAMPLE_FUNCTION = {
    .name = "random_oversample",
    .summary = "Grows the small classes with copies of their rows",
    PARAMETERS(SOURCE_AND_LABEL, RATIO, RANDOM_SEED, EMIT, COUNTS, ROLES_AND_FILTER, PARTITION_BY),
    OVERSAMPLER(random_oversample),
    .needs_only_grown_classes = true,
};
