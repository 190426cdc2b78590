/*
 * The corrected resampled t-test (Nadeau and Bengio, 2003). Folds share most of their training
 * rows, so their results vary less than fresh samples would, and a plain paired test claims too
 * much.
 */
#include "evaluation/verdict.h"

#include <math.h>

/* Two models that rank rows almost alike can differ steadily by an amount that nobody cares for. */
static const double LEAST_LEAD = 0.001;

FoldSummary summarise_folds(const double *values, size_t folds)
{
    double sum = 0, squares = 0;
    for (size_t i = 0; i < folds; i++)
        sum += values[i];
    double mean = sum / (double)folds;
    for (size_t i = 0; i < folds; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return (FoldSummary){mean, folds > 1 ? sqrt(squares / (double)(folds - 1)) : NAN};
}

/* Student's t at 5%, on both sides. Past the table, the start of its Cornish-Fisher series. */
static double critical_t(size_t freedom)
{
    static const double TABLE[] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262};
    double inverse = 1 / (double)freedom;
    return freedom <= SMOTE_COUNT_OF(TABLE) ? TABLE[freedom - 1]
                                            : 1.96 + inverse * (2.372 + 2.823 * inverse);
}

const char *verdict_on(const double *leads, size_t folds, double test_ratio)
{
    FoldSummary lead = summarise_folds(leads, folds);
    double error = lead.deviation * sqrt(1 / (double)folds + test_ratio);
    if (folds < 2 || fabs(lead.mean) < LEAST_LEAD ||
        fabs(lead.mean) <= critical_t(folds - 1) * error)
        return "no clear difference";
    return lead.mean > 0 ? "better" : "worse";
}
