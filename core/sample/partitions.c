#include "sample/partitions.h"

#include "sample/groups.h"
#include "sample/stored_rows.h"
#include "support/hash_index.h"
#include "support/random.h"
#include "support/sort.h"

enum {
    /* Partitions are copied out a wave at a time, in at most this share of the memory limit. */
    WAVES_IN_MEMORY_LIMIT = 8,
    /* Dealing rows straight to thousands of partitions would miss the cache at every row. So they
     * are dealt to buckets of about this size, and each partition is picked out of its bucket. */
    BUCKET_BYTES = 512 << 10,
    /* New rows that take less than this are cheaper to keep than all that it took to make them. */
    MOST_STORED_BYTES = 32 << 10
};

#define NO_PARTITION UINT32_MAX

typedef struct Partition {
    uint64_t hash;
    size_t size;
    uint32_t *rows; /* of the whole table, rising */
    Spool *bucket;
} Partition;

typedef struct Partitions {
    Sample *whole;
    Partition *items; /* in order of hash */
    size_t count;
    uint32_t *of_row, *place_in_bucket; /* for each row of the whole table */
} Partitions;

static size_t spool_width(const Table *table)
{
    return table->column_count + table->source->has_rowid;
}

static size_t bytes_of_rows(const Table *table, size_t rows)
{
    return rows * (spool_width(table) * sizeof(SmoteValue) + spool_text_per_row(table->spool));
}

/* Gives each partition its rows, once their sizes are known. */
static void list_rows(const Partitions *partitions)
{
    const Sample *whole = partitions->whole;
    uint32_t *rows = SMOTE_NEW(whole->table->job, uint32_t, whole->row_count);
    for (size_t i = 0; i < partitions->count; i++)
        partitions->items[i].rows = rows += partitions->items[i].size;
    for (size_t row = whole->row_count; row-- > 0;) {
        smote_check_step(whole->table->job, row);
        if (partitions->of_row[row] != NO_PARTITION)
            *--partitions->items[partitions->of_row[row]].rows = (uint32_t)row;
    }
}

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

    Partitions partitions = {sample, SMOTE_NEW(job, Partition, seen.count), seen.count, of_row,
                             SMOTE_NEW(job, uint32_t, sample->row_count)};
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
    list_rows(&partitions);
    return partitions;
}

/* Fills the buckets of partitions from `first` on, in one pass. Returns where it stopped. */
static size_t load_wave(const Partitions *partitions, size_t first)
{
    const Table *table = partitions->whole->table;
    SmoteJob *job = table->job;
    size_t end = first, budget = smote_memory_limit(job) / WAVES_IN_MEMORY_LIMIT;
    Spool *bucket = NULL;
    for (size_t in_wave = 0, in_bucket = 0; end < partitions->count && in_wave <= budget; end++) {
        size_t bytes = bytes_of_rows(table, partitions->items[end].size);
        if (!bucket || in_bucket + bytes > BUCKET_BYTES) {
            bucket = spool_new(job, spool_width(table));
            in_bucket = 0;
        }
        partitions->items[end].bucket = bucket;
        in_bucket += bytes;
        in_wave += bytes;
    }
    RowReader *reader = row_reader_new(partitions->whole);
    for (size_t row = 0; row < table->row_count; row++) {
        size_t number = partitions->of_row[row];
        if (number < first || number >= end)
            continue;
        bucket = partitions->items[number].bucket;
        partitions->place_in_bucket[row] = (uint32_t)spool_row_count(bucket);
        spool_append(bucket, row_read(reader, row)->values);
    }
    return end;
}

/* The partition's own rows. That is its bucket, if it has one to itself. */
static Spool *pick_out(const Partitions *partitions, const Partition *partition)
{
    if (spool_row_count(partition->bucket) == partition->size)
        return partition->bucket;
    const Table *table = partitions->whole->table;
    Spool *spool = spool_new(table->job, spool_width(table));
    SpoolReader reader = spool_reader(partition->bucket);
    SmoteValue *values = SMOTE_NEW(table->job, SmoteValue, spool_width(table));
    for (size_t i = 0; i < partition->size; i++) {
        spool_read(&reader, partitions->place_in_bucket[partition->rows[i]], values);
        spool_append(spool, values);
    }
    return spool;
}

static Sample *partition_sample(const Sample *whole, const Partition *partition, Spool *spool)
{
    const Table *source = whole->table;
    SmoteJob *job = source->job;
    Table *table = SMOTE_NEW(job, Table, 1);
    *table = *source;
    table->spool = spool;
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

/* The whole sample has taken the part's new rows, from `first_new` on. */
static void copy_drops(Sample *whole, const Sample *part, size_t first_new)
{
    size_t real = part->table->row_count;
    for (size_t row = 0; row < part->dropped_span; row++) {
        smote_check_step(whole->table->job, row + 1);
        if (!sample_has(part, row))
            sample_drop(whole, row < real ? part->source_rows[row] : first_new + (row - real));
    }
}

static void change_one(const Partitions *partitions, const Partition *partition,
                       PartitionChange *change, void *context)
{
    Sample *whole = partitions->whole;
    SmoteJob *job = whole->table->job;
    StoredRows *stored = stored_rows_new(job);
    SmoteMark mark = smote_mark(job);
    Spool *spool = pick_out(partitions, partition);
    Sample *part = partition_sample(whole, partition, spool);
    change(context, part);

    size_t first_new = whole->row_count, made = part->row_count - partition->size;
    bool made_many = bytes_of_rows(whole->table, made) > MOST_STORED_BYTES;
    if (made > 0 && !made_many)
        sample_add(whole, stored_rows_fill(stored, part));
    else
        stored_rows_free(stored);
    for (size_t i = 0; made_many && i < part->batch_count; i++)
        sample_add(whole, part->batches[i]);
    copy_drops(whole, part, first_new);

    /* A batch holds its own parents, but needs the rest of what its sampler made. */
    if (spool != partition->bucket)
        spool_free(spool);
    if (!made_many)
        smote_release(job, mark);
}

void partitions_change_each(Sample *sample, size_t column, PartitionChange *change, void *context)
{
    SmoteJob *job = sample->table->job;
    Partitions partitions = find_partitions(sample, column);
    for (size_t i = 0, loaded = 0; i < partitions.count; i++) {
        const Partition *partition = &partitions.items[i];
        smote_phase(job, "resampling partitions", (int64_t)partitions.count);
        if (i == loaded)
            loaded = load_wave(&partitions, i);
        change_one(&partitions, partition, change, context);
        if (i + 1 == loaded || partition[1].bucket != partition->bucket)
            spool_free(partition->bucket);
    }
    smote_free(job, partitions.of_row);
    smote_free(job, partitions.place_in_bucket);
}
