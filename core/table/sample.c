#include "table/sample.h"

#include "support/random.h"
#include "support/sort.h"

enum {
    HASHED_AT_ONCE = 32
};

Sample *sample_new(const Table *table)
{
    Sample *sample = SMOTE_NEW(table->job, Sample, 1);
    /* Both lists start now, so that they outlive any smote_release() inside a sampler. */
    *sample = (Sample){.table = table,
                       .row_count = table->row_count,
                       .class_sizes = table_class_sizes(table),
                       .dropped = SMOTE_NEW(table->job, bool, 1),
                       .batches = SMOTE_NEW(table->job, const Batch *, 1)};
    return sample;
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
    const Table *table = sample->table;
    RowReader *reader = SMOTE_NEW(table->job, RowReader, 1);
    *reader = (RowReader){
        .sample = sample,
        .spool = spool_reader(table->spool),
        .row.values = SMOTE_NEW(table->job, SmoteValue, table->column_count + 1),
        .numbers = SMOTE_NEW(table->job, SmoteValue, table->numbers),
        .spellings = smote_alloc(table->job, table->numbers, SPELLING_CAPACITY),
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
    row->base = table->key != NO_COLUMN    ? row->values[table->key]
                : table->source->has_rowid ? row->values[table->column_count]
                                           : smote_integer((int64_t)number + 1);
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

typedef struct Hasher {
    uint64_t words[HASHED_AT_ONCE];
    size_t count;
} Hasher;

static inline void hash_word(Hasher *hasher, uint64_t word)
{
    if (hasher->count == HASHED_AT_ONCE) {
        hasher->words[0] = hash_bytes(0, hasher->words, sizeof hasher->words);
        hasher->count = 1;
    }
    hasher->words[hasher->count++] = word;
}

static inline void hash_meaning(Hasher *hasher, const SmoteJob *job, SmoteValue meaning)
{
    meaning = canonical(meaning);
    hash_word(hasher,
              meaning.type == SMOTE_REAL ? (uint64_t)meaning.integer : meaning_hash(job, meaning));
}

uint64_t row_hash(RowReader *reader, const Row *row, uint32_t *spelling)
{
    const Table *table = reader->sample->table;
    Hasher hasher;
    hasher.count = 0;
    *spelling = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        if (!column->declared->packed || column->width == 0) {
            SmoteValue value = row->values[i], meaning = table_meaning(table, i, value);
            hash_meaning(&hasher, table->job, meaning);
            if (value.type == SMOTE_TEXT &&
                (meaning.type != SMOTE_TEXT || meaning.size < value.size))
                *spelling = (uint32_t)hash_bytes(*spelling + i, value.bytes, value.size);
            continue;
        }
        table_numbers(table, i, row->values[i], reader->numbers);
        for (size_t j = 0; j < column->width; j++)
            hash_meaning(&hasher, table->job, reader->numbers[j]);
    }
    return hash_bytes(0, hasher.words, hasher.count * sizeof *hasher.words);
}

size_t run_length(const uint64_t *keys, size_t start, size_t count)
{
    size_t end = start + 1;
    while (end < count && keys[end] == keys[start])
        end++;
    return end - start;
}

/* Gives each row of a run of equal keys a key of its own, in order of spelling. */
static void scatter_run(SmoteJob *job, uint64_t *keys, uint32_t *rows, size_t count,
                        const uint32_t *spellings)
{
    uint64_t key = keys[0];
    for (size_t i = 0; i < count; i++)
        keys[i] = spellings[rows[i]];
    if (run_length(keys, 0, count) < count)
        sort_by_key(job, keys, rows, count);
    for (size_t i = 0; i < count; i++) {
        smote_check_step(job, i + 1);
        keys[i] = i == 0 ? key : random_draw(key, i);
    }
}

void scatter_equal_rows(SmoteJob *job, uint64_t *keys, uint32_t *rows, size_t count,
                        const uint32_t *spellings)
{
    size_t runs = 0;
    for (size_t start = 0, length; start < count; start += length) {
        smote_check_step(job, ++runs);
        length = run_length(keys, start, count);
        if (length > 1)
            scatter_run(job, keys + start, rows + start, length, spellings);
    }
    if (runs < count)
        sort_by_key(job, keys, rows, count);
}

uint32_t *sample_shuffled(const Sample *sample, int64_t seed, size_t *count)
{
    SmoteJob *job = sample->table->job;
    uint32_t *rows = SMOTE_NEW(job, uint32_t, sample->row_count);
    SmoteMark mark = smote_mark(job);
    uint64_t *keys = SMOTE_NEW(job, uint64_t, sample->row_count);
    uint32_t *spellings = SMOTE_NEW(job, uint32_t, sample->row_count);
    RowReader *reader = row_reader_new(sample);
    smote_phase(job, "shuffling rows", 0);
    *count = 0;
    for (size_t row = 0; row < sample->row_count; row++) {
        if (!sample_has(sample, row))
            continue;
        uint64_t hash = row_hash(reader, row_read(reader, row), &spellings[row]);
        keys[*count] = random_draw((uint64_t)seed, hash);
        rows[(*count)++] = (uint32_t)row;
    }
    sort_by_key(job, keys, rows, *count);
    scatter_equal_rows(job, keys, rows, *count, spellings);
    smote_release(job, mark);
    return rows;
}
