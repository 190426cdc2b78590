/* Batista, Prati and Monard (2004). */
#include "samplers/sampler.h"

static void smote_enn(Sample *sample, const SmoteOptions *options)
{
    smote(sample, options);
    if (sample->table->class_count > 1)
        edited_nn(sample, &(SmoteOptions){.k = 3, .classes = CLASSES_ALL, .scale = options->scale});
}

const SmoteFunction SMOTE_ENN_FUNCTION = {
    .name = "smote_enn",
    .summary = "smote, then edited_nn on all classes",
    .parameters = {SOURCE_AND_LABEL, &OPTION_K5, INTERPOLATION_OPTIONS},
    SAMPLER(smote_enn),
};
