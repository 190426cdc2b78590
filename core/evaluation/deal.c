#include "evaluation/deal.h"

#include "evaluation/grouping.h"
#include "evaluation/packing.h"
#include "evaluation/trial.h"
#include "sample/contents.h"
#include "sample/copies.h"
#include "sample/groups.h"
#include "sample/shuffle.h"
#include "support/random.h"
#include "support/sort.h"

enum {
    MOST_QUANTILES = 10,
    LEAST_QUANTILE_ROWS = 10
};

void refuse_oversampled(const Table *table, const char *use)
{
    if (table->source->oversampled)
        smote_fail(table->job, SMOTE_BAD_DATA,
                   "%s was over-sampled by smote_into, so it cannot be %s" SMOTE_REMEDY
                   "Its new rows resemble their parents, so even noise would score well. Split "
                   "first, and over-sample the training part alone, as smote_compare does on the "
                   "original table. If you do mean this, name a view of the table.",
                   quote_table(table), use);
}

static uint32_t *list_rows(const Sample *sample, size_t *count)
{
    uint32_t *rows = SMOTE_NEW(sample->table->job, uint32_t, sample->row_count);
    *count = 0;
    for (size_t row = 0; row < sample->row_count; row++)
        if (sample_has(sample, row))
            rows[(*count)++] = (uint32_t)row;
    return rows;
}

/* By the key alone if there is one, so that a change to the features moves no row. */
static void shuffle_rows(Dealer *dealer, const Sample *sample)
{
    SmoteJob *job = sample->table->job;
    uint64_t *keys = key_hashes(sample);
    if (!keys) {
        dealer->rows = sample_shuffled(sample, (int64_t)dealer->seed, &dealer->count);
        return;
    }
    uint32_t *order = dealer->rows = SMOTE_NEW(job, uint32_t, sample->row_count);
    for (size_t row = 0; row < sample->row_count; row++) {
        smote_check_step(job, row);
        order[row] = (uint32_t)row;
        keys[row] = random_draw(dealer->seed, keys[row]);
    }
    sort_by_key(job, keys, order, sample->row_count);
    shuffle_ties(sample, NULL, keys, order, sample->row_count);
    smote_free(job, keys);
    for (size_t i = 0; i < sample->row_count; i++)
        if (sample_has(sample, order[i]))
            order[dealer->count++] = order[i];
}

static uint64_t read_time(RowReader *reader, size_t row, size_t column)
{
    const Table *table = reader->sample->table;
    SmoteValue value = row_read(reader, row)->values[column];
    SmoteValue meaning = table_meaning(table, column, value);
    if (meaning.type == SMOTE_NULL)
        smote_fail(table->job, SMOTE_BAD_DATA,
                   "order_by names column %s, which some rows lack" SMOTE_REMEDY
                   "Such a row is neither earlier nor later. Leave those rows out with filter.",
                   table_quote_column(table, column));
    if (!smote_is_number(meaning))
        smote_fail(table->job, SMOTE_BAD_DATA,
                   "order_by names column %s, which holds %s, not a time or a number" SMOTE_REMEDY
                   "Name another column, or give this one the role time or number, with roles.",
                   table_quote_column(table, column), table_quote_value(table, column, value));
    return sort_key_of(smote_as_real(meaning));
}

/* Copies can differ in time only if that is their key. Then all count as the earliest. */
static void date_copies_alike(Dealer *dealer, const Sample *sample)
{
    SmoteJob *job = sample->table->job;
    const uint64_t *copies = copy_hashes(sample);
    if (!copies)
        return;
    const uint32_t *numbers = group_numbers(job, copies, sample->row_count);
    uint64_t *earliest = SMOTE_NEW(job, uint64_t, sample->row_count);
    for (size_t i = 0; i < dealer->count; i++) {
        uint64_t *time = &earliest[numbers[dealer->rows[i]]];
        dealer->times[i] = *time = *time ? *time : dealer->times[i];
    }
    sort_by_key(job, dealer->times, dealer->rows, dealer->count);
}

static void order_rows(Dealer *dealer, const Sample *sample)
{
    SmoteJob *job = sample->table->job;
    dealer->rows = list_rows(sample, &dealer->count);
    dealer->times = SMOTE_NEW(job, uint64_t, dealer->count);
    SmoteMark mark = smote_mark(job);
    RowReader *reader = row_reader_new(sample);
    for (size_t i = 0; i < dealer->count; i++)
        dealer->times[i] = read_time(reader, dealer->rows[i], dealer->order_column);
    sort_by_key(job, dealer->times, dealer->rows, dealer->count);
    if (sample->table->columns[dealer->order_column].role == ROLE_KEY)
        date_copies_alike(dealer, sample);
    smote_release(job, mark);
}

/* A row outside any group stays with its copies, or else is a bundle of its own. */
static uint64_t *bundle_by_group(const Dealer *dealer, const Sample *sample)
{
    uint64_t *bundles = group_hashes(sample, dealer->group_column);
    const uint64_t *copies = NULL;
    for (size_t i = 0, ungrouped = 0; i < dealer->count; i++) {
        smote_check_step(sample->table->job, i);
        uint32_t row = dealer->rows[i];
        if (bundles[row])
            continue;
        if (ungrouped++ == 0)
            copies = copy_hashes(sample);
        bundles[row] = copies && copies[row] ? copies[row] : random_draw(0, i);
    }
    return bundles;
}

Dealer dealer_new(const Sample *sample, const DealOptions *options, int64_t seed)
{
    const Table *table = sample->table;
    Dealer dealer = {.group_column = NO_COLUMN, .order_column = NO_COLUMN, .seed = (uint64_t)seed};
    bool names_group = options->group_by && options->group_by[0];
    if (options->order_by && options->order_by[0]) {
        if (names_group)
            smote_fail(table->job, SMOTE_BAD_ARGUMENT,
                       "group_by and order_by cannot be used together" SMOTE_REMEDY
                       "A group may have both early and late rows. Use group_by to test on new "
                       "groups, or order_by to test on later rows.");
        dealer.order_column = table_find_column(table, options->order_by, "order_by");
        order_rows(&dealer, sample);
        return dealer;
    }
    shuffle_rows(&dealer, sample);
    if (names_group)
        dealer.group_column = table_find_column(table, options->group_by, "group_by");
    else if (!options->group_by)
        dealer.group_column = choose_group_column(sample, dealer.rows, dealer.count);
    dealer.bundles =
        dealer.group_column == NO_COLUMN ? copy_hashes(sample) : bundle_by_group(&dealer, sample);
    return dealer;
}

static uint8_t *undealt(const Sample *sample)
{
    return memset(SMOTE_NEW(sample->table->job, uint8_t, sample->row_count), NO_PART,
                  sample->row_count);
}

/* Rows of one time go to the period that holds the middle of them. `test_size` is 0 for folds. */
static uint8_t *deal_periods(const Dealer *dealer, const Sample *sample, size_t periods,
                             double test_size)
{
    uint8_t *parts = undealt(sample);
    size_t total = 0, earlier = 0;
    for (size_t i = 0; i < dealer->count; i++)
        total += sample_has(sample, dealer->rows[i]);
    for (size_t start = 0, end, steps = 0; start < dealer->count; start = end) {
        smote_check_step(sample->table->job, steps++);
        end = start + sorted_run_length(dealer->times, start, dealer->count);
        size_t rows = 0;
        for (size_t i = start; i < end; i++)
            rows += sample_has(sample, dealer->rows[i]);
        double middle = ((double)earlier + (double)rows / 2) / (double)total;
        size_t part = (size_t)(middle * (double)periods);
        if (test_size > 0) /* The earliest rows always train, and the latest always test. */
            part = earlier > 0 && (middle > 1 - test_size || earlier + rows == total);
        for (size_t i = start; i < end; i++)
            if (sample_has(sample, dealer->rows[i]))
                parts[dealer->rows[i]] = (uint8_t)part;
        earlier += rows;
    }
    return parts;
}

static Quotas quotas_new(const Dealer *dealer, const Sample *sample, size_t parts, size_t **sizes)
{
    SmoteJob *job = sample->table->job;
    size_t strata = sample->table->class_count + 1;
    *sizes = SMOTE_NEW(job, size_t, strata);
    for (size_t i = 0; i < dealer->count; i++)
        (*sizes)[stratum_of(sample, dealer->rows[i])] += sample_has(sample, dealer->rows[i]);
    return (Quotas){strata, parts, SMOTE_NEW(job, double, strata *parts)};
}

/*
 * Every row is first dealt as if alone, and bundles are then dealt again into the room that the
 * others leave. So a row outside any bundle has the same part whatever the bundles are.
 */
uint8_t *deal_split(const Dealer *dealer, const Sample *sample, double test_size)
{
    if (dealer->times)
        return deal_periods(dealer, sample, 2, test_size);
    SmoteJob *job = sample->table->job;
    uint8_t *parts = undealt(sample);
    SmoteMark mark = smote_mark(job);
    size_t *sizes;
    Quotas quotas = quotas_new(dealer, sample, 2, &sizes);
    for (size_t s = 0; s < quotas.strata; s++) {
        double size = (double)sizes[s], tested = round(size * test_size);
        /* A class belongs on both sides; a lone row is more use for training. */
        if (s < sample->table->class_count && size > 0)
            tested = fmin(fmax(tested, 1), size - 1);
        quotas.rows[2 * s + PART_TEST] = tested;
        quotas.rows[2 * s + PART_TRAIN] = size - tested;
    }
    size_t *dealt = SMOTE_NEW(job, size_t, quotas.strata);
    for (size_t i = 0; i < dealer->count; i++) {
        smote_check_step(job, i);
        size_t row = dealer->rows[i], s = stratum_of(sample, row);
        if (sample_has(sample, row))
            parts[row] =
                (double)dealt[s]++ < quotas.rows[2 * s + PART_TEST] ? PART_TEST : PART_TRAIN;
    }
    if (dealer->bundles)
        pack_bundles(sample, dealer->bundles, &quotas, dealer->seed, parts);
    smote_release(job, mark);
    return parts;
}

uint8_t *deal_folds(const Dealer *dealer, const Sample *sample, size_t folds)
{
    if (dealer->times)
        return deal_periods(dealer, sample, folds + 1, 0);
    SmoteJob *job = sample->table->job;
    uint8_t *parts = undealt(sample);
    SmoteMark mark = smote_mark(job);
    size_t *sizes;
    Quotas quotas = quotas_new(dealer, sample, folds, &sizes);
    for (size_t cell = 0; cell < quotas.strata * folds; cell++) {
        size_t size = sizes[cell / folds];
        quotas.rows[cell] = (double)size / (double)folds;
    }
    /* Each class is dealt on from where the last one ends, so the folds' sizes are even too. */
    size_t *dealt = SMOTE_NEW(job, size_t, quotas.strata);
    for (size_t s = 1; s < quotas.strata; s++)
        dealt[s] = dealt[s - 1] + sizes[s - 1];
    for (size_t i = 0; i < dealer->count; i++) {
        smote_check_step(job, i);
        size_t row = dealer->rows[i];
        if (sample_has(sample, row))
            parts[row] = (uint8_t)(dealt[stratum_of(sample, row)]++ % folds);
    }
    if (dealer->bundles)
        pack_bundles(sample, dealer->bundles, &quotas, dealer->seed, parts);
    smote_release(job, mark);
    return parts;
}

/* Equal labels share a quantile. */
Sample *sample_by_quantiles(const Sample *sample)
{
    const Table *table = sample->table;
    SmoteJob *job = table->job;
    ClassId *classes = SMOTE_NEW(job, ClassId, table->row_count);
    SmoteMark mark = smote_mark(job);
    uint32_t *rows = SMOTE_NEW(job, uint32_t, table->row_count);
    uint64_t *labels = SMOTE_NEW(job, uint64_t, table->row_count);
    RowReader *reader = row_reader_new(sample);
    size_t count = 0;
    for (uint32_t row = 0; row < table->row_count; row++) {
        classes[row] = NO_CLASS;
        if (table->row_classes[row] == NO_CLASS)
            continue;
        SmoteValue label = row_read(reader, row)->values[table->label];
        rows[count] = row;
        labels[count++] = sort_key_of(smote_as_real(table_meaning(table, table->label, label)));
    }
    sort_by_key(job, labels, rows, count);
    size_t quantiles = SMOTE_MAX(1, SMOTE_MIN(count / LEAST_QUANTILE_ROWS, (size_t)MOST_QUANTILES));
    for (size_t start = 0, length; start < count; start += length) {
        length = sorted_run_length(labels, start, count);
        for (size_t i = start; i < start + length; i++)
            classes[rows[i]] = (ClassId)((start + length / 2) * quantiles / count);
    }
    smote_release(job, mark);
    return sample_new(table_with_classes(table, classes, quantiles));
}
