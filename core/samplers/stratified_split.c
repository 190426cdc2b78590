#include "evaluation/deal.h"
#include "samplers/sampler.h"

struct Options {
    SamplerOptions common;
    int part;
    double test_size;
    DealOptions deal;
};

static void refuse_one_sided(const Table *table, const Dealer *dealer, double test_size)
{
    if (dealer->order_column != NO_COLUMN)
        smote_fail(table->job, SMOTE_BAD_DATA,
                   "order_by names column %s, in which no row is later than another" SMOTE_REMEDY
                   "Name a column of times or numbers that differ.",
                   table_quote_column(table, dealer->order_column));
    if (dealer->group_column != NO_COLUMN)
        smote_fail(
            table->job, SMOTE_BAD_DATA,
            "the groups of column %s are too large to split at a test_size of %g" SMOTE_REMEDY
            "Group by a finer column, or by none with group_by ''.",
            table_quote_column(table, dealer->group_column), test_size);
}

static void stratified_split(Sample *sample, const Options *options)
{
    const Table *table = sample->table;
    refuse_oversampled(table, "split");
    const Sample *strata = table->continuous ? sample_by_quantiles(sample) : sample;
    Dealer dealer = dealer_new(strata, &options->deal, options->common.seed);
    const uint8_t *parts = deal_split(&dealer, strata, options->test_size);
    size_t test_rows = 0;
    for (size_t row = 0; row < sample->row_count; row++) {
        smote_check_step(table->job, row);
        test_rows += parts[row] == PART_TEST;
        if (parts[row] != options->part)
            sample_drop(sample, row);
    }
    if (dealer.count > 0 && (test_rows == 0 || test_rows == dealer.count))
        refuse_one_sided(table, &dealer, options->test_size);
}

const SmoteFunction STRATIFIED_SPLIT_FUNCTION = {
    .name = "stratified_split",
    .summary = "One side of a split that keeps the classes' shares, and groups together",
    PARAMETERS(SOURCE_AND_LABEL,
               PARAMETER(part, CHOICE, .default_text = "train", CHOICES("train", "test")),
               PARAMETER(test_size, REAL, .default_text = "0.3", .least_excluded = true, .most = 1,
                         .most_excluded = true),
               TAKES_GROUP_BY(deal), RANDOM_SEED, ROLES_AND_FILTER, TAKES_ORDER_BY(deal)),
    SAMPLER(stratified_split),
    .label_may_be_continuous = true,
};
