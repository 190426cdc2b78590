#include "sample/contents.h"

#include "sample/stream.h"
#include "support/random.h"

enum {
    HASH_WORK = 8 /* rough nanoseconds for one value */
};

static bool is_array(const Column *column)
{
    return column->declared->packed && column->width > 0;
}

void column_list_add(ColumnList *list, const Table *table, size_t column)
{
    SMOTE_RESERVE(table->job, list->columns, list->count + 1);
    list->columns[list->count++] = column;
    list->values += is_array(&table->columns[column]) ? table->columns[column].width : 1;
}

void hash_values(RowReader *reader, const ColumnList *list, uint64_t *hashes)
{
    const Table *table = reader->sample->table;
    for (size_t i = 0; i < list->count; i++) {
        size_t column = list->columns[i];
        SmoteValue value = reader->row.values[column];
        if (!is_array(&table->columns[column])) {
            *hashes++ = table_hash(table, column, value);
            continue;
        }
        table_numbers(table, column, value, reader->numbers);
        for (size_t j = 0; j < table->columns[column].width; j++)
            *hashes++ = value_hash(reader->numbers[j]);
    }
}

typedef struct ContentHashing {
    const ColumnList *list;
    uint64_t *hashes;
} ContentHashing;

/* The run's outputs serve as space for one row's values. */
static void hash_run(void *context, RowReader *reader, RowRun run)
{
    const ContentHashing *hashing = context;
    uint64_t *values = (uint64_t *)run.outputs;
    for (size_t row = run.first; row < run.end; row++) {
        row_read_unchecked(reader, row);
        hash_values(reader, hashing->list, values);
        hashing->hashes[row] = hash_bytes(0, values, hashing->list->values * sizeof *values);
    }
}

void hash_contents(const Sample *sample, const ColumnList *list, uint64_t *hashes)
{
    const Table *table = sample->table;
    /* Not on the stack, since the host may jump over us while workers run. */
    ColumnList *kept_list = SMOTE_NEW(table->job, ColumnList, 1);
    ContentHashing *hashing = SMOTE_NEW(table->job, ContentHashing, 1);
    *kept_list = *list;
    hashing->list = kept_list;
    hashing->hashes = hashes;
    smote_phase(table->job, "comparing rows", (int64_t)sample->row_count);
    stream_process_all(&(StreamPlan){.sample = sample,
                                     .places = sample->row_count,
                                     .process = hash_run,
                                     .context = hashing,
                                     .output_size = (list->values + 1) * sizeof(uint64_t),
                                     .extra_work = list->values * HASH_WORK +
                                                   table_spelled_numbers(table) * DIGITS_WORK});
}

uint64_t *key_hashes(const Sample *sample)
{
    const Table *table = sample->table;
    ColumnList list = {0};
    for (size_t i = 0; i < table->column_count; i++)
        if (table->key == NO_COLUMN ? table->columns[i].role == ROLE_KEY : i == table->key)
            column_list_add(&list, table, i);
    if (list.count == 0)
        return NULL;
    uint64_t *hashes = SMOTE_NEW(table->job, uint64_t, sample->row_count);
    hash_contents(sample, &list, hashes);

    uint64_t *nulls = SMOTE_NEW(table->job, uint64_t, list.values);
    for (size_t i = 0; i < list.values; i++)
        nulls[i] = table_hash(table, list.columns[i], smote_null());
    uint64_t missing = hash_bytes(0, nulls, list.values * sizeof *nulls);
    for (size_t row = 0; row < sample->row_count; row++)
        hashes[row] = hashes[row] == missing ? 0 : hashes[row];
    return hashes;
}
