#include "sample/partitions.h"

#include "sample/groups.h"
#include "support/hash_index.h"
#include "support/random.h"
#include "support/sort.h"

enum {
    /* Partitions are copied out a wave at a time, in at most this share of the memory limit. */
    WAVES_IN_MEMORY_LIMIT = 8,
    LEAST_PARTITION_BYTES = 2048
};

#define NO_PARTITION UINT32_MAX

typedef struct Partition {
    uint64_t hash;
    size_t size;
    uint32_t *rows; /* of the whole table */
    Spool *spool;
} Partition;

typedef struct Partitions {
    Sample *whole;
    Partition *items; /* in order of hash */
    size_t count;
    uint32_t *of_row;
} Partitions;

static Partitions find_partitions(Sample *sample, size_t column)
{
    SmoteJob *job = sample->table->job;
    uint64_t *hashes = column == NO_COLUMN ? SMOTE_NEW(job, uint64_t, sample->row_count)
                                           : group_hashes(sample, column);
    uint32_t *of_row = SMOTE_NEW(job, uint32_t, sample->row_count);
    HashIndex seen = {0};
    for (size_t row = 0; row < sample->row_count; row++) {
        smote_check_step(job, row);
        of_row[row] =
            sample_has(sample, row) ? hash_index_add(job, &seen, hashes[row]) : NO_PARTITION;
    }
    smote_free(job, hashes);

    Partitions partitions = {sample, SMOTE_NEW(job, Partition, seen.count), seen.count, of_row};
    uint32_t *as_seen = SMOTE_NEW(job, uint32_t, seen.count),
             *ranks = SMOTE_NEW(job, uint32_t, seen.count);
    for (uint32_t i = 0; i < seen.count; i++)
        as_seen[i] = i;
    sort_by_key(job, seen.hashes, as_seen, seen.count);
    for (uint32_t rank = 0; rank < seen.count; rank++) {
        ranks[as_seen[rank]] = rank;
        partitions.items[rank].hash = seen.hashes[rank];
    }
    for (size_t row = 0; row < sample->row_count; row++) {
        if (of_row[row] != NO_PARTITION) {
            of_row[row] = ranks[of_row[row]];
            partitions.items[of_row[row]].size++;
        }
    }
    return partitions;
}

/* Copies out the rows of partitions from `first` on, in one pass. Returns where it stopped. */
static size_t load_wave(const Partitions *partitions, size_t first)
{
    const Table *table = partitions->whole->table;
    SmoteJob *job = table->job;
    size_t width = table->column_count + table->source->has_rowid;
    size_t row_bytes = width * sizeof(SmoteValue) + spool_text_per_row(table->spool);
    size_t end = first, budget = smote_memory_limit(job) / WAVES_IN_MEMORY_LIMIT;
    for (size_t bytes = 0; end < partitions->count && bytes <= budget; end++) {
        Partition *partition = &partitions->items[end];
        partition->rows = SMOTE_NEW(job, uint32_t, partition->size);
        partition->spool = spool_new(job, width);
        bytes += SMOTE_MAX(partition->size * row_bytes, (size_t)LEAST_PARTITION_BYTES);
    }
    RowReader *reader = row_reader_new(partitions->whole);
    for (size_t row = 0; row < table->row_count; row++) {
        size_t number = partitions->of_row[row];
        if (number < first || number >= end)
            continue;
        const Partition *partition = &partitions->items[number];
        partition->rows[spool_row_count(partition->spool)] = (uint32_t)row;
        spool_append(partition->spool, row_read(reader, row)->values);
    }
    return end;
}

static Sample *partition_sample(const Sample *whole, const Partition *partition)
{
    const Table *source = whole->table;
    SmoteJob *job = source->job;
    Table *table = SMOTE_NEW(job, Table, 1);
    *table = *source;
    table->spool = partition->spool;
    table->row_count = partition->size;
    table->row_classes = SMOTE_NEW(job, ClassId, partition->size);
    table->classes = SMOTE_NEW(job, Class, source->class_count);
    for (size_t i = 0; i < source->class_count; i++) {
        table->classes[i] = source->classes[i];
        table->classes[i].rows = 0;
        /* Otherwise every partition would draw the same random numbers. */
        table->classes[i].hash = random_draw(source->classes[i].hash, partition->hash);
    }
    for (size_t row = 0; row < partition->size; row++) {
        ClassId class_id = table->row_classes[row] = source->row_classes[partition->rows[row]];
        if (class_id != NO_CLASS)
            table->classes[class_id].rows++;
    }
    Sample *sample = sample_new(table);
    sample->source_rows = partition->rows;
    sample->rules = whole->rules;
    sample->needs_host = whole->needs_host;
    return sample;
}

static void merge(Sample *whole, const Sample *part)
{
    size_t real = part->table->row_count, first_new = whole->row_count;
    for (size_t i = 0; i < part->batch_count; i++)
        sample_add(whole, part->batches[i]);
    for (size_t row = 0; row < part->dropped_span; row++) {
        smote_check_step(whole->table->job, row + 1);
        if (!sample_has(part, row))
            sample_drop(whole, row < real ? part->source_rows[row] : first_new + (row - real));
    }
}

void partitions_change_each(Sample *sample, size_t column,
                            void (*change)(void *context, Sample *partition), void *context)
{
    SmoteJob *job = sample->table->job;
    Partitions partitions = find_partitions(sample, column);
    for (size_t i = 0, loaded = 0; i < partitions.count; i++) {
        smote_phase(job, "resampling partitions", (int64_t)partitions.count);
        if (i == loaded)
            loaded = load_wave(&partitions, i);
        SmoteMark mark = smote_mark(job);
        Sample *part = partition_sample(sample, &partitions.items[i]);
        change(context, part);
        merge(sample, part);
        /* A batch holds its own parents, but needs the rest of what its sampler made. */
        if (part->batch_count == 0)
            smote_release(job, mark);
        spool_free(partitions.items[i].spool);
        smote_free(job, partitions.items[i].rows);
    }
    smote_free(job, partitions.of_row);
}
