/* ADASYN: He, Bai, Garcia and Li (2008). */
#include "samplers/border.h"
#include "samplers/growth.h"

struct Options {
    SamplerOptions common;
    int64_t k;
    double beta;
};

static const size_t *adasyn_targets(const Sample *sample, const Options *options)
{
    const size_t *sizes = sample->class_sizes;
    if (isnan(options->beta) || options->common.balance.counts)
        return targets_for_growth(sample->table, sizes, &options->common.balance);
    size_t *targets = targets_for_growth(sample->table, sizes, &(Balance){.ratio = 1});
    for (size_t i = 0; i < sample->table->class_count; i++)
        targets[i] = sizes[i] + (size_t)round(options->beta * (double)(targets[i] - sizes[i]));
    return targets;
}

static void adasyn(Sample *sample, const Options *options)
{
    const Table *table = sample->table;
    size_t k = (size_t)options->k;
    Growths growths =
        growths_begin(sample, adasyn_targets(sample, options), SCOPE_WHOLE_TABLE, &options->common);
    if (!growths.frame)
        return;
    for (Growth *growth = growths.first; growth < growths.end; growth++)
        growth_choose_partners(&growths, growth, &growth->members, k);
    const uint16_t *hardness = count_other_class_neighbors(
        &(BorderSearch){growths.frame, &growths.first->metric, growths.grown, k,
                        .own_class = growths_partners(&growths)});
    for (Growth *growth = growths.first; growth < growths.end; growth++) {
        if (!growth_choose_bases(&growths, growth, hardness))
            smote_notice(table->job,
                         "no row of class %s has a neighbour in another class, so all of its rows "
                         "serve evenly as bases",
                         table_quote_class(table, growth->class_id));
    }
    growths_finish(&growths);
}

const SmoteFunction ADASYN_FUNCTION = {
    .name = "adasyn",
    .summary = "Like smote, with most new rows where other classes are close",
    PARAMETERS(SOURCE_AND_LABEL, TAKES_NEIGHBORS(k, 5), PARAMETER(beta, REAL, .most = 1),
               INTERPOLATION_OPTIONS),
    OVERSAMPLER(adasyn),
};
