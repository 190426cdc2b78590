#include "samplers/apply.h"

#include "sample/partitions.h"
#include "support/hash_index.h"

enum {
    LISTED_FAILURES = 8
};

typedef struct PartitionRun {
    const SmoteFunction *sampler;
    const Options *options;
    Sample *whole, *part;
    size_t column;

    /* Every partition is tried, so that one error can name all that fail. */
    size_t failures;
    SmoteText causes, remedy;
} PartitionRun;

static void resample_part(SmoteJob *job, void *argument)
{
    const PartitionRun *run = argument;
    run->sampler->resample(run->part, run->options);
}

static void record_failure(PartitionRun *run, const SmoteError *error)
{
    if (run->failures == 0 && error->remedy)
        smote_append(&run->remedy, error->remedy);
    if (++run->failures > LISTED_FAILURES)
        return;
    const Table *table = run->part->table;
    SmoteValue value = row_read(row_reader_new(run->part), 0)->values[run->column];
    smote_append_format(&run->causes, "%swhere %s is %s, %s", run->causes.size ? "; " : "",
                        table_quote_column(table, run->column),
                        table_quote_value(table, run->column, value), error->message);
}

static bool has_something_to_balance(const Sample *part, const SamplerOptions *options)
{
    bool one_is_enough = options->balance.counts || !table_has_classes(part->table);
    return count_classes_present(part) >= (one_is_enough ? 1 : 2);
}

static void resample_partition(void *context, Sample *part)
{
    PartitionRun *run = context;
    SmoteJob *job = part->table->job;
    if (!has_something_to_balance(part, sampler_options(run->options)))
        return;
    run->part = part;
    const SmoteError *error = smote_try(job, resample_part, run);
    if (error && error->status != SMOTE_BAD_DATA)
        smote_reraise(job);
    if (error)
        record_failure(run, error);
    targets_check_rows_made(job, (double)(run->whole->row_count - run->whole->table->row_count +
                                          part->row_count - part->table->row_count));
}

/* It is judged on the whole table, since a partition may show few values of any label. */
static void refuse_two_valued_label(const Sample *sample)
{
    const Table *table = sample->table;
    RowReader *reader = row_reader_new(sample);
    HashIndex values = {0};
    for (size_t row = 0; row < table->row_count && values.count <= 2; row++) {
        if (table->row_classes[row] == NO_CLASS)
            continue;
        SmoteValue label = row_read(reader, row)->values[table->label];
        hash_index_add(table->job, &values, table_hash(table, table->label, label));
    }
    if (values.count == 2)
        smote_fail(table->job, SMOTE_BAD_DATA,
                   "label column %s has only two values, so it is a class and not a "
                   "quantity" SMOTE_REMEDY "Use smote, or name the column that holds the quantity.",
                   table_quote_column(table, table->label));
}

void sampler_apply(const SmoteFunction *sampler, Sample *sample, const Options *options)
{
    if (sampler->label_is_continuous)
        refuse_two_valued_label(sample);
    const char *partition_by = sampler_options(options)->partition_by;
    if (!partition_by) {
        sampler->resample(sample, options);
        return;
    }
    const Table *table = sample->table;
    SmoteJob *job = table->job;
    PartitionRun run = {.sampler = sampler,
                        .options = options,
                        .whole = sample,
                        .column = table_find_column(table, partition_by, "partition_by"),
                        .causes = smote_text(job),
                        .remedy = smote_text(job)};
    if (run.column == table->label)
        smote_fail(job, SMOTE_BAD_ARGUMENT,
                   "partition_by names the label column, so no partition has anything to "
                   "balance" SMOTE_REMEDY "Name another column, such as a tenant or a region.");
    /* A partition may be too small to show the rules that the table follows. */
    if (smote_find_parameter(sampler, "rules") != SMOTE_NO_PARAMETER &&
        sampler_options(options)->rules == RULES_ALL)
        rules_adopt(sample, NULL);
    partitions_change_each(sample, run.column, resample_partition, &run);

    if (run.failures > LISTED_FAILURES)
        smote_append_format(&run.causes, "; and so on, in %zu partitions in all", run.failures);
    if (run.failures > 0)
        smote_fail(job, SMOTE_BAD_DATA, "%s" SMOTE_REMEDY "%s", run.causes.bytes, run.remedy.bytes);
}
