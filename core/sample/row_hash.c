#include "sample/row_hash.h"

#include "sample/stream.h"
#include "support/random.h"
#include "value/letter_case.h"

enum {
    HASHED_AT_ONCE = 32,
    BYTES_PER_NANOSECOND = 4 /* roughly, of text that has left the cache */
};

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

static uint64_t row_hash(RowReader *reader, const Row *row, uint32_t *spelling)
{
    const Table *table = reader->sample->table;
    Hasher hasher;
    hasher.count = 0;
    *spelling = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        if (!column->declared->packed || column->width == 0) {
            SmoteValue value = row->values[i], meaning = table_meaning(table, i, value);
            if (column->declared->unit > 0 && smote_is_number(meaning))
                meaning = smote_real(column_in_common_unit(column, smote_as_real(meaning)));
            hash_meaning(&hasher, table->job, meaning);
            if (value.type == SMOTE_TEXT &&
                (meaning.type != SMOTE_TEXT || meaning.size < value.size ||
                 value.size <= LONGEST_FOLDED))
                *spelling = (uint32_t)hash_bytes(*spelling + i, value.bytes, value.size);
            continue;
        }
        table_numbers(table, i, row->values[i], reader->numbers);
        for (size_t j = 0; j < column->width; j++)
            hash_meaning(&hasher, table->job, reader->numbers[j]);
    }
    return hash_bytes(0, hasher.words, hasher.count * sizeof *hasher.words);
}

typedef struct Hashing {
    const uint32_t *rows, *entries;
    RowHashes hashes;
} Hashing;

static void hash_run(void *context, RowReader *reader, RowRun run)
{
    const Hashing *hashing = context;
    for (size_t i = run.first; i < run.end; i++) {
        size_t entry = hashing->entries[i];
        const Row *row = row_read_unchecked(reader, hashing->rows[i]);
        hashing->hashes.meanings[entry] = row_hash(reader, row, &hashing->hashes.spellings[entry]);
    }
}

RowHashes hash_rows(const Sample *sample, const uint32_t *rows, const uint32_t *entries,
                    size_t count)
{
    const Table *table = sample->table;
    SmoteJob *job = table->job;
    size_t room = count ? (size_t)entries[count - 1] + 1 : 0;
    Hashing *hashing = SMOTE_NEW(job, Hashing, 1);
    *hashing =
        (Hashing){rows, entries, {SMOTE_NEW(job, uint64_t, room), SMOTE_NEW(job, uint32_t, room)}};
    size_t work = table_spelled_numbers(table) * DIGITS_WORK +
                  spool_text_per_row(table->spool) / BYTES_PER_NANOSECOND;
    smote_phase(job, "shuffling rows", (int64_t)count);
    stream_process_all(&(StreamPlan){.sample = sample,
                                     .rows = rows,
                                     .places = count,
                                     .process = hash_run,
                                     .context = hashing,
                                     .extra_work = work});
    return hashing->hashes;
}
