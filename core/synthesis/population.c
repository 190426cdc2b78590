#include "synthesis/population.h"

#include "support/random.h"

/* All of the table's rows as one class, so that a frame takes in those without a label too. */
static Sample *sample_ignoring_labels(const Table *table)
{
    return sample_new(
        table_with_classes(table, SMOTE_NEW(table->job, ClassId, table->row_count), 1));
}

static Masking find_masking(const Population *population, size_t category)
{
    const Table *table = population->table;
    const Frame *frame = population->frame;
    const HashIndex *levels = &frame->levels[category];
    uint32_t *codes = SMOTE_NEW(table->job, uint32_t, frame->count);
    uint32_t *rows = SMOTE_NEW(table->job, uint32_t, levels->count + 1);
    for (size_t row = 0; row < frame->count; row++)
        rows[codes[row] = frame->codes[row * table->categories + category]]++;
    Masking masking = {.crowded = crowded_values(&population->people, population->rows, codes,
                                                 frame->count, levels->count + 1),
                       .substitute = (uint32_t)levels->count};
    size_t null = SMOTE_MIN(hash_index_find(levels, value_hash(smote_null())), levels->count);
    size_t rare_rows = 0;
    for (uint32_t code = 0; code < levels->count; code++) {
        if (!masking.crowded[code])
            rare_rows += rows[code];
        else if (rows[code] > rows[masking.substitute])
            masking.substitute = code;
    }
    masking.blanks = 2 * rare_rows > frame->count - (masking.crowded[null] ? rows[null] : 0);
    if (masking.blanks)
        masking.substitute = (uint32_t)(masking.crowded[null] ? null : levels->count);
    smote_free(table->job, rows);
    smote_free(table->job, codes);
    return masking;
}

Population *population_load(const Table *table, const char *group_by)
{
    SmoteJob *job = table->job;
    Population *population = SMOTE_NEW(job, Population, 1);
    population->table = people_hide(table, group_by);
    population->frame = frame_load(sample_ignoring_labels(population->table), NULL);
    population->people = people_find(sample_new(population->table), population->frame, group_by);

    uint32_t *rows = SMOTE_NEW(job, uint32_t, table->row_count);
    for (size_t row = 0; row < table->row_count; row++)
        rows[row] = (uint32_t)row;
    population->rows = rows;
    Points points = frame_points(population->frame);
    population->spreads = SMOTE_NEW(job, Spread, population->table->numbers);
    spreads_measure(job, &points, population->table->numbers, population->spreads);
    population->maskings = SMOTE_NEW(job, Masking, population->table->categories);
    for (size_t i = 0; i < population->table->categories; i++)
        population->maskings[i] = find_masking(population, i);
    return population;
}

Frame *population_encode(const Population *population, const Table *table)
{
    return frame_load_like(population->frame, sample_ignoring_labels(table));
}

uint64_t features_hash(const Table *table, Features features)
{
    return hash_bytes(hash_bytes(0, features.codes, table->categories * sizeof *features.codes),
                      features.numbers, table->numbers * sizeof *features.numbers);
}

uint64_t number_hash(double number)
{
    return hash_bytes(0, &number, sizeof number);
}

uint64_t gaps_hash(const double *numbers, size_t count)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = isnan(numbers[i]) ? random_draw(hash, i) : hash;
    return hash;
}
