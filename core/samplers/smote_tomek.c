/* Batista, Bazzan and Monard (2003). */
#include "samplers/sampler.h"

static void smote_tomek(Sample *sample, const SmoteOptions *options)
{
    smote(sample, options);
    if (sample->table->class_count > 1)
        tomek_links(sample, &(SmoteOptions){.classes = CLASSES_ALL, .scale = options->scale});
}

const SmoteFunction SMOTE_TOMEK_FUNCTION = {
    .name = "smote_tomek",
    .summary = "smote, then tomek_links on all classes",
    .parameters = {SOURCE_AND_LABEL, &OPTION_K5, INTERPOLATION_OPTIONS},
    SAMPLER(smote_tomek),
};
