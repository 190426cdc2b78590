#include "models/bins.h"

#include <math.h>

#include "support/memory.h"
#include "support/sort.h"
#include "support/threads.h"

enum {
    SAMPLE_SIZE = 1 << 15,
    TASK_ROWS = 64
};

/* The positions that decide the cuts. Each class has an equal allowance, so a rare one is heard. */
static size_t sample_positions(const Examples *train, uint32_t *positions)
{
    size_t count = train->inputs.points.count, allowance = SAMPLE_SIZE / train->class_count;
    size_t sizes[MODEL_MAX_CLASSES] = {0}, credits[MODEL_MAX_CLASSES] = {0}, taken = 0;
    for (size_t i = 0; i < count; i++)
        sizes[train->classes[i]]++;
    for (size_t i = 0; i < count; i++) {
        uint32_t c = train->classes[i];
        credits[c] += allowance;
        if (credits[c] >= sizes[c]) {
            credits[c] -= sizes[c];
            positions[taken++] = (uint32_t)i;
        }
    }
    return taken;
}

/* Bins take even shares of the rows that remain, or one value each once there are enough bins. */
static void cut_number(const Inputs *train, size_t number, const uint64_t *keys,
                       const uint32_t *positions, size_t count, double *cuts)
{
    size_t gaps_left = 0, bin = 0, bin_start = 0;
    for (size_t i = 1; i < count; i++)
        gaps_left += keys[i] != keys[i - 1];
    for (size_t i = 1; i < count && bin < BIN_COUNT - 1; i++) {
        if (keys[i] == keys[i - 1])
            continue;
        size_t bins_left = BIN_COUNT - bin;
        if (gaps_left-- >= bins_left && (i - bin_start) * bins_left < count - bin_start)
            continue;
        double below = inputs_numbers(train, positions[i - 1])[number];
        double above = inputs_numbers(train, positions[i])[number];
        double middle = below / 2 + above / 2;
        cuts[bin++] = middle < above ? middle : below;
        bin_start = i;
    }
    while (bin < BIN_COUNT)
        cuts[bin++] = INFINITY;
}

Binning binning_learn(SmoteJob *job, const Examples *train)
{
    const Inputs *inputs = &train->inputs;
    Binning binning = {smote_alloc(job, inputs->numbers, sizeof *binning.cuts),
                       levels_learn(job, inputs)};
    SmoteMark mark = smote_mark(job);
    uint32_t *sample = SMOTE_NEW(job, uint32_t, SAMPLE_SIZE);
    size_t count = sample_positions(train, sample);
    uint32_t *positions = SMOTE_NEW(job, uint32_t, count);
    uint64_t *keys = SMOTE_NEW(job, uint64_t, count);
    for (size_t j = 0; j < inputs->numbers; j++) {
        smote_check(job);
        for (size_t i = 0; i < count; i++) {
            positions[i] = sample[i];
            keys[i] = sort_key_of(inputs_numbers(inputs, sample[i])[j]);
        }
        sort_by_key(job, keys, positions, count);
        cut_number(inputs, j, keys, positions, count, binning.cuts[j]);
    }
    smote_release(job, mark);
    return binning;
}

static uint8_t bin_of(const double *cuts, double value)
{
    size_t bin = 0;
    for (size_t step = BIN_COUNT / 2; step > 0; step /= 2)
        bin += step * (cuts[bin + step - 1] < value);
    return (uint8_t)bin;
}

typedef struct Binner {
    const Binning *binning;
    const Inputs *inputs;
    uint8_t *bins;
} Binner;

static void bin_rows(void *context, size_t task, int worker)
{
    const Binner *binner = context;
    const Inputs *inputs = binner->inputs;
    size_t first = task * TASK_ROWS, end = SMOTE_MIN(first + TASK_ROWS, inputs->points.count);
    uint8_t *next = binner->bins + first * (inputs->numbers + inputs->categories);
    for (size_t i = first; i < end; i++) {
        const double *numbers = inputs_numbers_in_turn(inputs, i);
        for (size_t j = 0; j < inputs->numbers; j++)
            *next++ = bin_of(binner->binning->cuts[j], numbers[j]);
        for (size_t j = 0; j < inputs->categories; j++) {
            const Levels *levels = &binner->binning->levels[j];
            uint32_t level = level_of(levels, inputs_code(inputs, i, j));
            *next++ = (uint8_t)(level < levels->count ? SMOTE_MIN(level, (uint32_t)OTHER_LEVELS)
                                                      : OTHER_LEVELS);
        }
    }
}

uint8_t *binning_apply(SmoteJob *job, const Binning *binning, const Inputs *inputs)
{
    size_t count = inputs->points.count, values = count * (inputs->numbers + inputs->categories);
    Binner binner = {binning, inputs, SMOTE_NEW(job, uint8_t, values)};
    smote_parallel(job, smote_workers(job, 8.0 * (double)values),
                   (count + TASK_ROWS - 1) / TASK_ROWS, bin_rows, &binner);
    return binner.bins;
}
