#include "sample/shuffle.h"

#include "sample/row_hash.h"
#include "support/random.h"
#include "support/sort.h"

/* Gives each row of a run of equal keys a key of its own, in order of spelling. */
static void scatter_run(SmoteJob *job, uint64_t *keys, uint32_t *rows, size_t count,
                        const uint32_t *spellings)
{
    uint64_t key = keys[0];
    for (size_t i = 0; i < count; i++)
        keys[i] = spellings[rows[i]];
    if (sorted_run_length(keys, 0, count) < count)
        sort_by_key(job, keys, rows, count);
    for (size_t i = 0; i < count; i++) {
        smote_check_step(job, i + 1);
        keys[i] = i == 0 ? key : random_draw(key, i);
    }
}

/* For `rows` sorted by `keys`: shuffles equal rows in among the others, and changes the keys. */
static void scatter_equal_rows(SmoteJob *job, uint64_t *keys, uint32_t *rows, size_t count,
                               const uint32_t *spellings)
{
    size_t runs = 0;
    for (size_t start = 0, length; start < count; start += length) {
        smote_check_step(job, ++runs);
        length = sorted_run_length(keys, start, count);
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
    *count = 0;
    for (size_t row = 0; row < sample->row_count; row++) {
        smote_check_step(job, row);
        if (sample_has(sample, row))
            rows[(*count)++] = (uint32_t)row;
    }
    SmoteMark mark = smote_mark(job);
    RowHashes hashes = hash_rows(sample, rows, rows, *count);
    uint64_t *keys = hashes.meanings;
    for (size_t i = 0; i < *count; i++) {
        smote_check_step(job, i);
        keys[i] = random_draw((uint64_t)seed, hashes.meanings[rows[i]]);
    }
    sort_by_key(job, keys, rows, *count);
    scatter_equal_rows(job, keys, rows, *count, hashes.spellings);
    smote_release(job, mark);
    return rows;
}

/* Lists them in rising order, in which rows are the quickest to read. */
static uint32_t *tied_points(SmoteJob *job, const uint64_t *keys, const uint32_t *points,
                             size_t count, size_t *tied_count)
{
    uint32_t *tied = NULL;
    for (size_t i = 1; i < count; i++) {
        if (keys[i] != keys[i - 1])
            continue;
        smote_check_step(job, i);
        tied = tied ? tied : SMOTE_NEW(job, uint32_t, count);
        tied[points[i]] = tied[points[i - 1]] = true;
    }
    *tied_count = 0;
    for (size_t point = 0; tied && point < count; point++)
        if (tied[point])
            tied[(*tied_count)++] = (uint32_t)point;
    return tied;
}

void shuffle_ties(const Sample *sample, const uint32_t *rows, uint64_t *keys, uint32_t *points,
                  size_t count)
{
    SmoteJob *job = sample->table->job;
    SmoteMark mark = smote_mark(job);
    size_t tied_count;
    uint32_t *tied = tied_points(job, keys, points, count, &tied_count);
    if (!tied)
        return;
    uint32_t *tied_rows = rows ? SMOTE_NEW(job, uint32_t, tied_count) : tied;
    for (size_t i = 0; rows && i < tied_count; i++)
        tied_rows[i] = rows[tied[i]];
    RowHashes hashes = hash_rows(sample, tied_rows, tied, tied_count);

    for (size_t start = 0, length, ties = 0; start < count; start += length) {
        length = sorted_run_length(keys, start, count);
        if (length == 1)
            continue;
        smote_check_step(job, ties++);
        for (size_t i = start; i < start + length; i++)
            keys[i] = hashes.meanings[points[i]];
        sort_by_key(job, keys + start, points + start, length);
        /* Otherwise one class would win every tie among them. */
        scatter_equal_rows(job, keys + start, points + start, length, hashes.spellings);
    }
    smote_release(job, mark);
}
