#include "sample/sample.h"

Sample *sample_new(const Table *table)
{
    Sample *sample = SMOTE_NEW(table->job, Sample, 1);
    /* Both lists start now, so that they outlive any smote_release() inside a sampler. */
    *sample = (Sample){.table = table,
                       .row_count = table->row_count,
                       .class_sizes = table_class_sizes(table),
                       .dropped = SMOTE_NEW(table->job, bool, 1),
                       .batches = SMOTE_NEW(table->job, Batch *, 1)};
    return sample;
}

const Sample *sample_with_roles(const Sample *sample, const Table *table)
{
    Sample *copy = SMOTE_NEW(table->job, Sample, 1);
    *copy = *sample;
    copy->table = table;
    copy->original = sample;
    return copy;
}

void sample_add(Sample *sample, Batch *batch)
{
    SmoteJob *job = sample->table->job;
    batch->first_row = sample->row_count;
    sample->batches = smote_reserve(job, sample->batches, sample->batch_count + 1, sizeof(void *));
    sample->batches[sample->batch_count++] = batch;
    sample->row_count += batch->count;
    if (!batch->row_classes)
        sample->class_sizes[batch->class_id] += batch->count;
    else
        for (size_t i = 0; i < batch->count; i++)
            sample->class_sizes[batch->row_classes[i]]++;
}

void sample_drop(Sample *sample, size_t row)
{
    if (row >= sample->dropped_span) {
        SMOTE_RESERVE(sample->table->job, sample->dropped, sample->row_count);
        sample->dropped_span = sample->row_count;
    }
    ClassId class_id = sample_class(sample, row);
    if (!sample->dropped[row] && class_id != NO_CLASS)
        sample->class_sizes[class_id]--;
    sample->dropped[row] = true;
}

void sample_drop_all(Sample *sample)
{
    for (size_t row = 0; row < sample->row_count; row++) {
        smote_check_step(sample->table->job, row);
        sample_drop(sample, row);
    }
}

static const Batch *batch_with(const Sample *sample, size_t row)
{
    size_t low = 0, high = sample->batch_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(sample->batches[middle]->first_row <= row ? &low : &high) = middle;
    }
    return sample->batches[low];
}

static ClassId class_in(const Batch *batch, size_t row)
{
    return batch->row_classes ? batch->row_classes[row - batch->first_row] : batch->class_id;
}

ClassId sample_synthetic_class(const Sample *sample, size_t row)
{
    return class_in(batch_with(sample, row), row);
}

RowReader *row_reader_new(const Sample *sample)
{
    /* A batch makes its rows with the features as they were numbered when it was added. */
    while (sample->original)
        sample = sample->original;
    const Table *table = sample->table;
    RowReader *reader = SMOTE_NEW(table->job, RowReader, 1);
    *reader = (RowReader){
        .sample = sample,
        .spool = spool_reader(table->spool),
        .row.values = SMOTE_NEW(table->job, SmoteValue, table->column_count + 1),
        .numbers = SMOTE_NEW(table->job, SmoteValue, table->numbers),
        .spellings = smote_alloc(table->job, table->numbers, SPELLING_CAPACITY),
        .offsets = SMOTE_NEW(table->job, double, table->numbers),
        .inherited = SMOTE_NEW(table->job, bool, table->column_count),
    };
    return reader;
}

const Row *row_read_unchecked(RowReader *reader, size_t number)
{
    const Table *table = reader->sample->table;
    Row *row = &reader->row;
    row->synthetic = number >= table->row_count;
    row->base = row->neighbor = row->gap = smote_null();
    if (row->synthetic) {
        const Batch *batch = batch_with(reader->sample, number);
        row->class_id = class_in(batch, number);
        batch->make(batch, number - batch->first_row, reader);
        return row;
    }
    spool_read(&reader->spool, number, row->values);
    row->class_id = table->row_classes[number];
    const uint32_t *source_rows = reader->sample->source_rows;
    row->base = table->key != NO_COLUMN ? row->values[table->key]
                : table->source->has_rowid
                    ? row->values[table->column_count]
                    : smote_integer((int64_t)(source_rows ? source_rows[number] : number) + 1);
    return row;
}

const Row *row_read(RowReader *reader, size_t number)
{
    const Table *table = reader->sample->table;
    /* A row with wide arrays takes microseconds, and no spool paces the synthetic ones. */
    if (number >= table->row_count && number % 32 == 0)
        smote_check(table->job);
    return row_read_unchecked(reader, number);
}
