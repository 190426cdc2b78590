#include "sample/shuffle.h"
#include "samplers/sampler.h"

struct Options {
    SamplerOptions common;
};

static void random_undersample(Sample *sample, const Options *options)
{
    const size_t *targets =
        targets_for_shrinking(sample->table, sample->class_sizes, &options->common.balance);
    size_t count;
    const uint32_t *rows = sample_shuffled(sample, options->common.seed, &count);
    for (size_t i = 0; i < count; i++) {
        smote_check_step(sample->table->job, i);
        ClassId class_id = sample_class(sample, rows[i]);
        if (class_id != NO_CLASS && sample->class_sizes[class_id] > targets[class_id])
            sample_drop(sample, rows[i]);
    }
}

const SmoteFunction RANDOM_UNDERSAMPLE_FUNCTION = {
    .name = "random_undersample",
    .summary = "Keeps a uniform sample of the large classes",
    PARAMETERS(SOURCE_AND_LABEL, RATIO, RANDOM_SEED, EMIT, COUNTS, ROLES_AND_FILTER, PARTITION_BY),
    SAMPLER(random_undersample),
};
