#include "sample/shuffle.h"
#include "samplers/sampler.h"
#include "samplers/shrinking.h"

struct Options {
    SamplerOptions common;
};

static void random_undersample(Sample *sample, const Options *options)
{
    const size_t *targets =
        targets_for_shrinking(sample->table, sample->class_sizes, &options->common.balance);
    size_t count;
    const uint32_t *rows = sample_shuffled(sample, options->common.seed, &count);
    shrink_to_targets(sample, targets, rows, count);
}

const SmoteFunction RANDOM_UNDERSAMPLE_FUNCTION = {
    .name = "random_undersample",
    .summary = "Keeps a uniform sample of the large classes",
    PARAMETERS(SOURCE_AND_LABEL, RATIO, RANDOM_SEED, EMIT, COUNTS, ROLES_AND_FILTER, PARTITION_BY),
    SAMPLER(random_undersample),
};
