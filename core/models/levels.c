#include "models/levels.h"

#include "support/memory.h"
#include "support/random.h"
#include "support/sort.h"

uint32_t level_of(const Levels *levels, uint32_t code)
{
    uint32_t number = hash_index_find(&levels->codes, random_draw(0, code));
    return number == HASH_ABSENT ? levels->count : levels->of_code[number];
}

static void number_by_size(SmoteJob *job, Levels *levels)
{
    levels->of_code = SMOTE_NEW(job, uint32_t, levels->count);
    SmoteMark mark = smote_mark(job);
    uint64_t *rarities = SMOTE_NEW(job, uint64_t, levels->count);
    uint32_t *numbers = SMOTE_NEW(job, uint32_t, levels->count);
    for (uint32_t i = 0; i < levels->count; i++) {
        rarities[i] = UINT32_MAX - levels->sizes[i];
        numbers[i] = i;
    }
    sort_by_key(job, rarities, numbers, levels->count);
    for (uint32_t level = 0; level < levels->count; level++) {
        smote_check_step(job, level);
        levels->of_code[numbers[level]] = level;
        levels->sizes[level] = UINT32_MAX - (uint32_t)rarities[level];
    }
    smote_release(job, mark);
}

static Levels learn_category(SmoteJob *job, const Inputs *train, size_t category)
{
    Levels levels = {0};
    for (size_t i = 0; i < train->points.count; i++) {
        smote_check_step(job, i);
        uint64_t hash = random_draw(0, inputs_code(train, i, category));
        uint32_t number = hash_index_add(job, &levels.codes, hash);
        if (number == levels.count)
            SMOTE_RESERVE(job, levels.sizes, ++levels.count);
        levels.sizes[number]++;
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
