#include "sample/stored_rows.h"

/* These follow a row's columns in its record. */
enum {
    SLOT_BASE,
    SLOT_NEIGHBOR,
    SLOT_GAP,
    PROVENANCE_SLOTS
};

struct StoredRows {
    Batch batch;
    SmoteJob *job;
    ClassId *classes;
    SmoteValue *records; /* `bytes` moves as it grows, so text and blobs hold an offset into it */
    char *bytes;
    size_t byte_count;
};

StoredRows *stored_rows_new(SmoteJob *job)
{
    StoredRows *stored = SMOTE_NEW(job, StoredRows, 1);
    *stored = (StoredRows){.job = job,
                           .classes = SMOTE_NEW(job, ClassId, 1),
                           .records = SMOTE_NEW(job, SmoteValue, 1),
                           .bytes = SMOTE_NEW(job, char, 1)};
    return stored;
}

void stored_rows_free(StoredRows *stored)
{
    smote_free(stored->job, stored->classes);
    smote_free(stored->job, stored->records);
    smote_free(stored->job, stored->bytes);
    smote_free(stored->job, stored);
}

static SmoteValue store(StoredRows *stored, SmoteValue value)
{
    if (!smote_has_bytes(value))
        return value;
    size_t offset = stored->byte_count;
    stored->byte_count += smote_span(value) + 1; /* which leaves a zero after it */
    SMOTE_RESERVE(stored->job, stored->bytes, stored->byte_count);
    memcpy(stored->bytes + offset, value.bytes, smote_span(value));
    value.integer = (int64_t)offset;
    return value;
}

static SmoteValue fetch(const StoredRows *stored, SmoteValue value)
{
    if (smote_has_bytes(value))
        value.bytes = stored->bytes + value.integer;
    return value;
}

static void fetch_row(const Batch *batch, size_t index, RowReader *reader)
{
    const StoredRows *stored = (const StoredRows *)batch;
    size_t columns = reader->sample->table->column_count;
    const SmoteValue *record = stored->records + index * (columns + PROVENANCE_SLOTS);
    for (size_t i = 0; i < columns; i++)
        reader->row.values[i] = fetch(stored, record[i]);
    reader->row.base = fetch(stored, record[columns + SLOT_BASE]);
    reader->row.neighbor = fetch(stored, record[columns + SLOT_NEIGHBOR]);
    reader->row.gap = record[columns + SLOT_GAP];
}

Batch *stored_rows_fill(StoredRows *stored, const Sample *sample)
{
    const Table *table = sample->table;
    size_t count = sample->row_count - table->row_count, columns = table->column_count;
    SMOTE_RESERVE(stored->job, stored->classes, count);
    SMOTE_RESERVE(stored->job, stored->records, count * (columns + PROVENANCE_SLOTS));
    RowReader *reader = row_reader_new(sample);
    for (size_t index = 0; index < count; index++) {
        const Row *row = row_read(reader, table->row_count + index);
        SmoteValue *record = stored->records + index * (columns + PROVENANCE_SLOTS);
        for (size_t i = 0; i < columns; i++)
            record[i] = store(stored, row->values[i]);
        record[columns + SLOT_BASE] = store(stored, row->base);
        record[columns + SLOT_NEIGHBOR] = store(stored, row->neighbor);
        record[columns + SLOT_GAP] = row->gap;
        stored->classes[index] = row->class_id;
    }
    stored->batch = (Batch){.count = count, .row_classes = stored->classes, .make = fetch_row};
    return &stored->batch;
}
