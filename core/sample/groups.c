#include "sample/groups.h"

/* Equal for values that the column finds equal. Two groups with one hash merely stay together. */
static uint64_t group_hash(const Table *table, size_t column, SmoteValue value, bool loosely)
{
    SmoteSource *source = table->source;
    SmoteValue meaning = table_meaning(table, column, value);
    if (!loosely || !smote_has_bytes(meaning))
        return meaning_hash(table->job, meaning);
    return source->equality_hash ? source->equality_hash(source, column, value)
                                 : value_folded_hash(meaning);
}

uint64_t *group_hashes(const Sample *sample, size_t column)
{
    const Table *table = sample->table;
    bool loosely = table->source->compares_loosely(table->source, column);
    uint64_t *hashes = SMOTE_NEW(table->job, uint64_t, sample->row_count);
    RowReader *reader = row_reader_new(sample);
    for (size_t row = 0; row < sample->row_count; row++) {
        SmoteValue value = row_read(reader, row)->values[column];
        if (table_meaning(table, column, value).type != SMOTE_NULL)
            hashes[row] = group_hash(table, column, value, loosely);
    }
    return hashes;
}
