#include "sample/shuffle.h"
#include "samplers/sampler.h"

static void random_undersample(Sample *sample, const SmoteOptions *options)
{
    const size_t *targets = targets_for_shrinking(sample->table, sample->class_sizes, options);
    size_t count;
    const uint32_t *rows = sample_shuffled(sample, options->seed, &count);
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
    .parameters = {SOURCE_AND_LABEL, &OPTION_RATIO, &OPTION_SEED, &OPTION_EMIT, &OPTION_COUNTS,
                   ROLES_AND_FILTER},
    SAMPLER(random_undersample),
};
