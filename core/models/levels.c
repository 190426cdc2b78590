#include "models/levels.h"

#include "support/memory.h"
#include "support/sort.h"

enum {
    FIRST_SLOT_BITS = 4
};

/* Of a hash table that is at most half full. */
typedef struct LevelSlot {
    uint32_t code, level;
    uint32_t size; /* 0 in a free slot */
} LevelSlot;

static LevelSlot *find_slot(const Levels *levels, uint32_t code)
{
    size_t mask = ((size_t)1 << levels->slot_bits) - 1;
    size_t place = code * UINT64_C(0x9E3779B97F4A7C15) >> (64 - levels->slot_bits);
    while (levels->slots[place].size && levels->slots[place].code != code)
        place = (place + 1) & mask;
    return &levels->slots[place];
}

uint32_t level_of(const Levels *levels, uint32_t code)
{
    const LevelSlot *slot = find_slot(levels, code);
    return slot->size ? slot->level : levels->count;
}

static void double_slots(SmoteJob *job, Levels *levels)
{
    LevelSlot *old = levels->slots;
    size_t old_count = (size_t)1 << levels->slot_bits++;
    levels->slots = SMOTE_NEW(job, LevelSlot, 2 * old_count);
    for (size_t i = 0; i < old_count; i++) {
        smote_check_step(job, i);
        if (old[i].size)
            *find_slot(levels, old[i].code) = old[i];
    }
    smote_free(job, old);
}

static void number_by_size(SmoteJob *job, Levels *levels)
{
    levels->sizes = SMOTE_NEW(job, uint32_t, levels->count);
    SmoteMark mark = smote_mark(job);
    uint64_t *keys = SMOTE_NEW(job, uint64_t, levels->count);
    uint32_t *places = SMOTE_NEW(job, uint32_t, levels->count);
    for (size_t place = 0; place < (size_t)1 << levels->slot_bits; place++) {
        smote_check_step(job, place);
        const LevelSlot *slot = &levels->slots[place];
        if (slot->size) {
            keys[slot->level] = UINT32_MAX - slot->size;
            places[slot->level] = (uint32_t)place;
        }
    }
    sort_by_key(job, keys, places, levels->count);
    for (uint32_t level = 0; level < levels->count; level++) {
        smote_check_step(job, level);
        levels->slots[places[level]].level = level;
        levels->sizes[level] = levels->slots[places[level]].size;
    }
    smote_release(job, mark);
}

static Levels learn_category(SmoteJob *job, const Inputs *train, size_t category)
{
    Levels levels = {.slots = SMOTE_NEW(job, LevelSlot, 1 << FIRST_SLOT_BITS),
                     .slot_bits = FIRST_SLOT_BITS};
    for (size_t i = 0; i < train->points.count; i++) {
        smote_check_step(job, i);
        uint32_t code = inputs_code(train, i, category);
        LevelSlot *slot = find_slot(&levels, code);
        if (slot->size++)
            continue;
        slot->code = code;
        slot->level = levels.count++;
        if (levels.count >> (levels.slot_bits - 1))
            double_slots(job, &levels);
    }
    number_by_size(job, &levels);
    return levels;
}

Levels *levels_learn(SmoteJob *job, const Inputs *train)
{
    Levels *levels = SMOTE_NEW(job, Levels, train->categories);
    for (size_t category = 0; category < train->categories; category++)
        levels[category] = learn_category(job, train, category);
    return levels;
}
