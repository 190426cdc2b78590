#include "sample/parents.h"

/* Text is parsed, and an array unpacked, once for each parent rather than for each child. */
static bool needs_decoding(const Column *column)
{
    return column->width > 0 && (column->declared->packed || column->spelled);
}

Parents *parents_load(const Sample *sample, const uint32_t *rows, size_t count)
{
    const Table *table = sample->table;
    SmoteJob *job = table->job;
    Parents *parents = SMOTE_NEW(job, Parents, 1);
    *parents = (Parents){.table = table,
                         .rules = sample->rules,
                         .stride = table->column_count + 1,
                         .number_slots = SMOTE_NEW(job, size_t, table->column_count)};
    for (size_t i = 0; i < table->column_count; i++) {
        bool decoded = needs_decoding(&table->columns[i]);
        parents->number_slots[i] = decoded ? parents->stride : i;
        parents->stride += decoded ? table->columns[i].width : 0;
    }
    parents->records = SMOTE_NEW(job, SmoteValue, count * parents->stride);

    RowReader *reader = row_reader_new(sample);
    SmoteArena arena = {0};
    for (size_t parent = 0; parent < count; parent++) {
        const Row *row = row_read(reader, rows ? rows[parent] : parent);
        SmoteValue *record = parents->records + parent * parents->stride;
        for (size_t i = 0; i < table->column_count; i++) {
            record[i] = value_keep(job, &arena, row->values[i]);
            if (parents->number_slots[i] != i)
                table_numbers(table, i, record[i], record + parents->number_slots[i]);
        }
        record[table->column_count] =
            table->key == NO_COLUMN ? row->base : value_keep(job, &arena, row->base);
    }
    return parents;
}
