#include "synthesis/masking.h"

/* Each rare code becomes the commonest, or that of NULL if none is common. */
static void mask_category(const Frame *frame, size_t category, uint32_t *codes, size_t count)
{
    const Table *table = frame->sample->table;
    const HashIndex *levels = &frame->levels[category];
    uint32_t *holders = SMOTE_NEW(table->job, uint32_t, levels->count + 1);
    for (size_t point = 0; point < frame->count; point++) {
        smote_check_step(table->job, point);
        holders[frame->codes[point * table->categories + category]]++;
    }
    size_t commonest = 0;
    for (size_t code = 1; code < levels->count; code++)
        commonest = holders[code] > holders[commonest] ? code : commonest;
    if (holders[commonest] < CROWD)
        commonest = SMOTE_MIN(hash_index_find(levels, value_hash(smote_null())), levels->count);

    for (size_t i = 0; i < count; i++) {
        smote_check_step(table->job, i);
        uint32_t *code = &codes[i * table->categories + category];
        *code = holders[*code] < CROWD ? (uint32_t)commonest : *code;
    }
    smote_free(table->job, holders);
}

uint32_t *masked_codes(const Population *population, const uint32_t *codes, size_t count)
{
    const Table *table = population->frame->sample->table;
    uint32_t *masked = SMOTE_NEW(table->job, uint32_t, count * table->categories);
    for (size_t i = 0; i < count * table->categories; i++) {
        smote_check_step(table->job, i);
        masked[i] = codes[i];
    }
    for (size_t category = 0; category < table->categories; category++)
        mask_category(population->frame, category, masked, count);
    return masked;
}

Tally masked_rows(const Population *population)
{
    Frame masked = *population->frame;
    SmoteJob *job = masked.sample->table->job;
    masked.codes = masked_codes(population, masked.codes, masked.count);
    Tally rows = {0};
    for (size_t point = 0; point < masked.count; point++) {
        smote_check_step(job, point);
        tally_add(job, &rows, point_hash(&masked, point));
    }
    smote_free(job, masked.codes);
    return rows;
}
