#include "evaluation/thinning.h"

typedef struct PickedRow {
    const Batch *batch;
    size_t index;
} PickedRow;

typedef struct PickedBatch {
    Batch batch;
    PickedRow *rows;
    ClassId *classes;
} PickedBatch;

static void make_picked_row(const Batch *batch, size_t index, RowReader *reader)
{
    PickedRow row = ((const PickedBatch *)batch)->rows[index];
    row.batch->make(row.batch, row.index, reader);
}

static void pick(PickedBatch *picked, const Sample *sample, const Batch *batch, size_t index,
                 ClassId class_id)
{
    SmoteJob *job = sample->table->job;
    if (!sample_has(sample, batch->first_row + index))
        return;
    size_t place = picked->batch.count++;
    SMOTE_RESERVE(job, picked->rows, place + 1);
    SMOTE_RESERVE(job, picked->classes, place + 1);
    picked->rows[place] = (PickedRow){batch, index};
    picked->classes[place] = class_id;
}

Sample *sample_thinned(const Sample *sample, const size_t *strides)
{
    const Table *table = sample->table;
    PickedBatch *picked = SMOTE_NEW(table->job, PickedBatch, 1);
    /* Rows still to pass over. Classes start apart, so that each need not give its first row. */
    size_t *skips = SMOTE_NEW(table->job, size_t, table->class_count);
    for (size_t c = 0; c < table->class_count; c++)
        skips[c] = strides[c] * c / table->class_count;
    for (size_t b = 0; b < sample->batch_count; b++) {
        const Batch *batch = sample->batches[b];
        for (size_t index = 0, steps = 0; index < batch->count;) {
            smote_check_step(table->job, steps++);
            ClassId c = batch->row_classes ? batch->row_classes[index] : batch->class_id;
            if (skips[c] == 0) {
                pick(picked, sample, batch, index, c);
                skips[c] = strides[c];
            }
            size_t passed = batch->row_classes ? 1 : SMOTE_MIN(skips[c], batch->count - index);
            skips[c] -= passed;
            index += passed;
        }
    }

    Sample *thinned = sample_new(table);
    thinned->rules = sample->rules;
    thinned->needs_host = sample->needs_host;
    for (size_t row = 0; row < table->row_count; row++)
        if (!sample_has(sample, row))
            sample_drop(thinned, row);
    picked->batch.row_classes = picked->classes;
    picked->batch.make = make_picked_row;
    if (picked->batch.count > 0)
        sample_add(thinned, &picked->batch);
    return thinned;
}
