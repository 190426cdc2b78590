#include "samplers/growth.h"

static void random_oversample(Sample *sample, const SmoteOptions *options)
{
    const size_t *targets = targets_for_growth(sample->table, sample->class_sizes, options);
    Growths growths = growths_begin(sample, targets, SCOPE_COPIES, options);
    for (Growth *growth = growths.first; growth < growths.end; growth++)
        growth_choose_bases(&growths, growth, NULL);
    growths_finish(&growths);
}

const SmoteFunction RANDOM_OVERSAMPLE_FUNCTION = {
    .name = "random_oversample",
    .summary = "Grows the small classes with copies of their rows",
    .parameters = {SOURCE_AND_LABEL, &OPTION_RATIO, &OPTION_SEED, &OPTION_EMIT, &OPTION_COUNTS,
                   ROLES_AND_FILTER},
    SAMPLER(random_oversample),
    .needs_only_grown_classes = true,
};
