/*
 * The one place that decides how a sampler's source is read, and who copies its original rows.
 *
 * The core need not hold the majority class if the sampler looks only at the classes that it grows,
 * and if the original rows are either not wanted or can be copied by the host.
 */
#include "call/plan.h"

#include "call/sampler_rows.h"
#include "call/target.h"
#include "samplers/apply.h"

static Intake *open_source(const SamplerCall *call)
{
    const SamplerOptions *options = sampler_options(call->options);
    ReadOptions read = options->read;
    read.label_may_be_continuous = call->sampler->label_may_be_continuous;
    read.label_is_continuous = call->sampler->label_is_continuous;
    return intake_open(call->job, options->source, &read);
}

SmoteSource *plan_describe_source(const SamplerCall *call)
{
    return intake_source(open_source(call));
}

static Table *read_whole(const SamplerCall *call)
{
    return intake_read_all(open_source(call));
}

/* Holds as few rows as it can. Each shortcut gives NULL where it does not pay or add up. */
static Table *read_source(const SamplerCall *call, bool host_can_copy)
{
    const SamplerOptions *options = sampler_options(call->options);
    bool new_rows_only = options->emit == EMIT_SYNTHETIC;
    Intake *intake = open_source(call);
    const SmoteSource *source = intake_source(intake);
    /* A row's position is known only from a whole scan; but remote rows come in no fixed order. */
    bool needs_positions =
        call->provenance && !source->remote && !source->has_rowid && !intake_declares_key(intake);
    if (!call->sampler->needs_only_grown_classes || needs_positions || options->partition_by ||
        !(new_rows_only || host_can_copy))
        return intake_read_all(intake);

    Table *table = new_rows_only ? intake_read_narrowed(intake, &options->balance) : NULL;
    if (table)
        return table;
    if (!source->rereadable || options->read.filter)
        return intake_read_all(intake);
    table = intake_read_without_majority(intake, &options->balance);
    return table ? table : read_whole(call);
}

static Sample *resample(const SamplerCall *call, const Table *table)
{
    Sample *sample = sample_new(table);
    sampler_apply(call->sampler, sample, call->options);
    return sample;
}

SmoteResult *plan_return_rows(const SamplerCall *call, SmoteForm form)
{
    const Sample *sample = resample(call, read_source(call, false));
    return sampler_rows(sample, sampler_options(call->options)->emit, form, call->provenance);
}

int64_t plan_write_rows(const SamplerCall *call, SmoteTarget *target)
{
    SmoteJob *job = call->job;
    const SmoteWriter *writer = smote_host(job)->writer;
    const SamplerOptions *options = sampler_options(call->options);
    bool starts_as_copy =
        options->emit == EMIT_ALL && !options->read.filter && !call->provenance && !target->exists;
    const Table *table = read_source(call, starts_as_copy);
    target_describe(target, call, table);
    const Sample *sample = resample(call, table);
    writer->open(job, target);

    bool needs_copy = starts_as_copy && table->partial;
    bool copy_pays = starts_as_copy && table->source->rereadable && sample->dropped_span == 0 &&
                     writer->copy_is_quicker;
    int64_t copied =
        needs_copy || copy_pays ? writer->copy_source(job, target) : SMOTE_SOURCE_CHANGED;
    bool host_copied = copied != SMOTE_SOURCE_CHANGED;
    if (needs_copy && !host_copied) {
        /* The source has changed since we read it. The host now holds it still. */
        sample = resample(call, read_whole(call));
        target_describe(target, call, sample->table);
    }
    SmoteResult *rows = sampler_rows(sample, options->emit, SMOTE_FORM_COLUMNS, call->provenance);
    rows->position = host_copied ? table->row_count : 0;
    return (host_copied ? copied : 0) + writer->write_rows(job, target, rows);
}
