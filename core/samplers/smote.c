/* SMOTE: Chawla, Bowyer, Hall and Kegelmeyer (2002). */
#include "samplers/growth.h"

void smote(Sample *sample, const SmoteOptions *options)
{
    const size_t *targets = targets_for_growth(sample->table, sample->class_sizes, options);
    Growths growths = growths_begin(sample, targets, SCOPE_OWN_CLASS, options);
    for (Growth *growth = growths.first; growth < growths.end; growth++) {
        growth_choose_bases(&growths, growth, NULL);
        growth_choose_partners(&growths, growth, &growth->members, (size_t)options->k);
    }
    growths_finish(&growths);
}

const SmoteFunction SMOTE_FUNCTION = {
    .name = "smote",
    .summary = "Grows the small classes with rows between each row and its nearest neighbours",
    .parameters = {SOURCE_AND_LABEL, &OPTION_K5, INTERPOLATION_OPTIONS},
    SAMPLER(smote),
    .needs_only_grown_classes = true,
};
