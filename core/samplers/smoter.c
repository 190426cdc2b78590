/* SMOTE for regression: Torgo, Ribeiro, Pfahringer and Branco (2013). */
#include <float.h>

#include "samplers/growth.h"
#include "support/random.h"
#include "support/sort.h"

struct Options {
    SamplerOptions common;
    int64_t k;
    double above, below;
};

/* The rows are parted into these, which then grow as classes do. */
enum {
    STRATUM_LOW,
    STRATUM_COMMON,
    STRATUM_HIGH,
    STRATA
};

/* A label that equals a bound is not rare. */
typedef struct Bounds {
    double below, above;
} Bounds;

/* Each row's label, or NaN if it has none or was dropped. */
static double *read_labels(const Sample *sample)
{
    const Table *table = sample->table;
    double *labels = SMOTE_NEW(table->job, double, table->row_count);
    RowReader *reader = row_reader_new(sample);
    const Column *column = &table->columns[table->label];
    for (size_t row = 0; row < table->row_count; row++) {
        const SmoteValue *values = row_read(reader, row)->values;
        SmoteValue label = table_meaning(table, table->label, values[table->label]);
        bool present = sample_has(sample, row) && is_finite_number(label);
        labels[row] = present ? column_in_common_unit(column, smote_as_real(label)) : NAN;
    }
    return labels;
}

/* Interpolates between ranks, as percentile_cont and NumPy do. */
static double quantile(const double *labels, const uint32_t *order, size_t count, double share)
{
    double rank = share * (double)(count - 1), part = rank - floor(rank);
    double lower = labels[order[(size_t)rank]], upper = labels[order[(size_t)ceil(rank)]];
    return lower + (upper * part - lower * part);
}

/* One and a half interquartile ranges beyond the quartiles. */
static Bounds tukey_fences(SmoteJob *job, const double *labels, size_t rows)
{
    uint64_t *keys = SMOTE_NEW(job, uint64_t, rows);
    uint32_t *order = SMOTE_NEW(job, uint32_t, rows);
    size_t count = 0;
    for (uint32_t row = 0; row < rows; row++) {
        keys[count] = sort_key_of(labels[row]);
        order[count] = row;
        count += !isnan(labels[row]);
    }
    if (count == 0)
        return (Bounds){-INFINITY, INFINITY};
    sort_by_key(job, keys, order, count);
    double first = quantile(labels, order, count, 0.25),
           third = quantile(labels, order, count, 0.75);
    return (Bounds){first - 1.5 * (third - first), third + 1.5 * (third - first)};
}

/* Whoever gives one bound wants that tail alone. */
static Bounds choose_bounds(const Table *table, const double *labels, const Options *options)
{
    if (isnan(options->below) && isnan(options->above))
        return tukey_fences(table->job, labels, table->row_count);
    if (options->below > options->above)
        smote_fail(table->job, SMOTE_BAD_ARGUMENT,
                   "below is %.15g, which is more than above, %.15g" SMOTE_REMEDY
                   "The rare labels are those under below and those over above.",
                   options->below, options->above);
    return (Bounds){fmax(options->below, -INFINITY), fmin(options->above, INFINITY)};
}

/* A sample of the same rows, whose classes are the strata. */
static Sample *stratify(const Sample *sample, const Options *options)
{
    const Table *table = sample->table;
    SmoteJob *job = table->job;
    ClassId *strata = SMOTE_NEW(job, ClassId, table->row_count);
    SmoteMark mark = smote_mark(job);
    const double *labels = read_labels(sample);
    Bounds bounds = choose_bounds(table, labels, options);
    for (size_t row = 0; row < table->row_count; row++) {
        int side = (labels[row] > bounds.above) - (labels[row] < bounds.below);
        strata[row] = isnan(labels[row]) ? NO_CLASS : (ClassId)(STRATUM_COMMON + side);
    }
    smote_release(job, mark);

    Table *parted = table_with_classes(table, strata, STRATA);
    parted->classes[STRATUM_LOW].name = smote_format(job, "below %g", bounds.below);
    parted->classes[STRATUM_HIGH].name = smote_format(job, "above %g", bounds.above);
    for (size_t i = 0; i < STRATA; i++)
        parted->classes[i].hash = random_draw(table->classes[0].hash, i);
    Sample *stratified = sample_new(parted);
    stratified->source_rows = sample->source_rows;
    stratified->rules = sample->rules;
    return stratified;
}

static const size_t *tail_targets(const Sample *strata, double ratio)
{
    const Table *table = strata->table;
    const size_t *sizes = strata->class_sizes;
    const char *label = table_quote_column(table, table->label);
    if (sizes[STRATUM_LOW] + sizes[STRATUM_HIGH] == 0)
        smote_notice(table->job,
                     "no value of %s is rare, so no row is added; above and below say "
                     "which are",
                     label);
    else if (sizes[STRATUM_COMMON] == 0)
        smote_notice(table->job, "every value of %s is beyond a bound, so no row is added", label);

    size_t *targets = SMOTE_NEW(table->job, size_t, STRATA);
    size_t wanted = (size_t)round(ratio * (double)sizes[STRATUM_COMMON]);
    for (size_t i = 0; i < STRATA; i++)
        targets[i] = sizes[i] ? SMOTE_MAX(sizes[i], wanted) : 0;
    return targets;
}

/* Neighbours are judged by what a model would see. */
static void leave_label_out(const Table *table, Metric *metric)
{
    double *weights = SMOTE_NEW(table->job, double, metric->numbers);
    memcpy(weights, metric->weights, metric->numbers * sizeof *weights);
    weights[table->columns[table->label].feature] = 0;
    metric->weights = weights;
}

static void smoter(Sample *sample, const Options *options)
{
    if (sample->table->class_count == 0)
        return;
    Sample *strata = stratify(sample, options);
    Growths growths = growths_begin(strata, tail_targets(strata, options->common.balance.ratio),
                                    SCOPE_OWN_CLASS, &options->common);
    for (Growth *growth = growths.first; growth < growths.end; growth++) {
        leave_label_out(sample->table, &growth->metric);
        growth_choose_bases(&growths, growth, NULL);
        growth_choose_partners(&growths, growth, &growth->members, (size_t)options->k);
    }
    growths_finish(&growths);
    sample->needs_host |= strata->needs_host;
    for (size_t i = 0; i < strata->batch_count; i++) {
        strata->batches[i]->class_id = 0;
        sample_add(sample, strata->batches[i]);
    }
}

#define BOUND(field) PARAMETER(field, REAL, .least = -DBL_MAX, .most = DBL_MAX)

const SmoteFunction SMOTER_FUNCTION = {
    .name = "smoter",
    .summary = "Like smote, for a numeric label: grows its rare high and low values",
    PARAMETERS(SOURCE_AND_LABEL, TAKES_NEIGHBORS(k, 5), BOUND(above), BOUND(below), RATIO,
               RANDOM_SEED, EMIT, SCALE, ROLES_AND_FILTER, RULES, PARTITION_BY, SMALL_CLASSES),
    OVERSAMPLER(smoter),
    .label_is_continuous = true,
};
