/*
 * Splitting off one level at a time cannot learn from thousands of levels. Such a category is also
 * target-encoded (Micci-Barreca, 2001): a level becomes the share of its rows that are in a class.
 * A training row's share comes from other rows, or a tree would read the row's own label in it.
 */
#include "models/bins.h"

#include <math.h>

#include "support/memory.h"
#include "support/random.h"
#include "support/sort.h"

enum {
    SAMPLE_SIZE = 1 << 15,
    TASK_ROWS = 256,
    /* Rarer levels share the next bin with those that training lacks. */
    BINNED_LEVELS = 32,
    ENCODING_FOLDS = 5,
    ALL_FOLDS = ENCODING_FOLDS,
    /* A level's share shrinks towards the table's as if it had this many more rows. */
    PRIOR_ROWS = 5
};

/* Two classes need one column; more get one for each bit of a class's number. */
typedef struct TargetEncoding {
    size_t category;
    /* By level, and last for an unseen one: the bin without each fold, then with them all. */
    uint8_t (*bins)[ENCODING_FOLDS + 1];
} TargetEncoding;

struct Binning {
    Cuts *cuts;     /* by number */
    Levels *levels; /* by category */
    TargetEncoding *encodings;
    size_t encoding_count;
};

/* Bins take even shares of the rows that remain, or one value each once there are enough bins. */
void cuts_learn(SmoteJob *job, const double *values, size_t count, size_t bin_count, Cuts *cuts)
{
    SmoteMark mark = smote_mark(job);
    uint64_t *keys = smote_alloc_unzeroed(job, count, sizeof *keys);
    uint32_t *order = smote_alloc_unzeroed(job, count, sizeof *order);
    for (size_t i = 0; i < count; i++) {
        keys[i] = sort_key_of(values[i]);
        order[i] = (uint32_t)i;
    }
    sort_by_key(job, keys, order, count);

    size_t gaps_left = 0, bin = 0, bin_start = 0;
    for (size_t i = 1; i < count; i++)
        gaps_left += keys[i] != keys[i - 1];
    for (size_t i = 1; i < count && bin < bin_count - 1; i++) {
        if (keys[i] == keys[i - 1])
            continue;
        size_t bins_left = bin_count - bin;
        if (gaps_left-- >= bins_left && (i - bin_start) * bins_left < count - bin_start)
            continue;
        double below = values[order[i - 1]], above = values[order[i]];
        double middle = below / 2 + above / 2;
        cuts->edges[bin++] = middle < above ? middle : below;
        bin_start = i;
    }
    while (bin < BIN_COUNT)
        cuts->edges[bin++] = INFINITY;
    smote_release(job, mark);
}

/* The positions that decide the cuts. Each class has an equal allowance, so a rare one counts. */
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

static void cut_numbers(SmoteJob *job, const Examples *train, Cuts *cuts)
{
    SmoteMark mark = smote_mark(job);
    uint32_t *positions = smote_alloc_unzeroed(job, SAMPLE_SIZE, sizeof *positions);
    size_t count = sample_positions(train, positions);
    double *values = SMOTE_NEW(job, double, count);
    for (size_t j = 0; j < train->inputs.numbers; j++) {
        smote_check(job);
        for (size_t i = 0; i < count; i++)
            values[i] = inputs_numbers(&train->inputs, positions[i])[j];
        cuts_learn(job, values, count, BIN_COUNT, &cuts[j]);
    }
    smote_release(job, mark);
}

static size_t encoding_fold(size_t position)
{
    return random_below(random_draw(0, position), ENCODING_FOLDS);
}

typedef struct LevelCounts {
    uint32_t rows[ENCODING_FOLDS + 1], hits[ENCODING_FOLDS + 1];
} LevelCounts;

static TargetEncoding encode_target(SmoteJob *job, const Examples *train, const Levels *levels,
                                    size_t category, unsigned class_bit)
{
    const size_t width = ENCODING_FOLDS + 1, count = train->inputs.points.count;
    TargetEncoding encoding = {category, smote_alloc(job, levels->count + 1, width)};
    SmoteMark mark = smote_mark(job);
    LevelCounts *counts = SMOTE_NEW(job, LevelCounts, levels->count + 1);
    double all_hits = 0;
    for (size_t i = 0; i < count; i++) {
        smote_check_step(job, i);
        LevelCounts *level = &counts[level_of(levels, inputs_code(&train->inputs, i, category))];
        bool hit = train->classes[i] & class_bit;
        all_hits += hit;
        for (size_t fold = 0, own = encoding_fold(i); fold < width; fold++) {
            level->rows[fold] += fold != own;
            level->hits[fold] += fold != own && hit;
        }
    }
    size_t share_count = (levels->count + 1) * width;
    double *shares = SMOTE_NEW(job, double, share_count), prior = all_hits / (double)count;
    for (size_t i = 0; i < share_count; i++) {
        const LevelCounts *level = &counts[i / width];
        shares[i] =
            (level->hits[i % width] + PRIOR_ROWS * prior) / (level->rows[i % width] + PRIOR_ROWS);
    }
    /* Finer bins would tell a level's folds apart, and so give away the labels left out of each. */
    Cuts cuts;
    cuts_learn(job, shares, share_count, BINNED_LEVELS, &cuts);
    for (size_t i = 0; i < share_count; i++)
        encoding.bins[i / width][i % width] = bin_of(&cuts, shares[i]);
    smote_release(job, mark);
    return encoding;
}

typedef struct Binner {
    const Binning *binning;
    const Inputs *inputs;
    bool training;
    size_t columns;
    uint8_t *bins, *transposed;
} Binner;

static void bin_rows(void *context, size_t task, int worker)
{
    const Binner *binner = context;
    const Binning *binning = binner->binning;
    const Inputs *inputs = binner->inputs;
    size_t first = task * TASK_ROWS, end = SMOTE_MIN(first + TASK_ROWS, inputs->points.count);
    uint8_t *next = binner->bins + first * binner->columns;
    for (size_t i = first; i < end; i++) {
        const double *numbers = inputs_numbers_in_turn(inputs, i);
        for (size_t j = 0; j < inputs->numbers; j++)
            *next++ = bin_of(&binning->cuts[j], numbers[j]);
        for (size_t e = 0; e < binning->encoding_count; e++) {
            size_t j = binning->encodings[e].category;
            uint32_t level = level_of(&binning->levels[j], inputs_code(inputs, i, j));
            *next++ =
                binning->encodings[e].bins[level][binner->training ? encoding_fold(i) : ALL_FOLDS];
        }
        for (size_t j = 0; j < inputs->categories; j++) {
            uint32_t level = level_of(&binning->levels[j], inputs_code(inputs, i, j));
            *next++ = (uint8_t)SMOTE_MIN(level, (uint32_t)BINNED_LEVELS);
        }
    }
    for (size_t j = 0; binner->training && j < binner->columns; j++)
        for (size_t i = first; i < end; i++)
            binner->transposed[j * inputs->points.count + i] =
                binner->bins[i * binner->columns + j];
}

static BinnedRows bin_all(SmoteJob *job, const Binning *binning, const Inputs *inputs,
                          bool training)
{
    size_t count = inputs->points.count;
    size_t columns = inputs->numbers + binning->encoding_count + inputs->categories;
    Binner binner = {binning,
                     inputs,
                     training,
                     columns,
                     smote_alloc_unzeroed(job, count, columns),
                     training ? smote_alloc_unzeroed(job, count, columns) : NULL};
    smote_parallel(job, smote_workers(job, 8.0 * (double)(count * columns)),
                   (count + TASK_ROWS - 1) / TASK_ROWS, bin_rows, &binner);
    return (BinnedRows){binner.bins, count, columns, inputs->categories, binner.transposed};
}

Binning *binning_learn(SmoteJob *job, const Examples *train, BinnedRows *binned)
{
    const Inputs *inputs = &train->inputs;
    Binning *binning = SMOTE_NEW(job, Binning, 1);
    binning->cuts = SMOTE_NEW(job, Cuts, inputs->numbers);
    binning->levels = levels_learn(job, inputs);
    cut_numbers(job, train, binning->cuts);
    for (size_t j = 0; j < inputs->categories; j++) {
        const Levels *levels = &binning->levels[j];
        for (unsigned bit = 1; levels->count > BINNED_LEVELS && bit < train->class_count;
             bit *= 2) {
            SMOTE_RESERVE(job, binning->encodings, binning->encoding_count + 1);
            binning->encodings[binning->encoding_count++] =
                encode_target(job, train, levels, j, bit);
        }
    }
    *binned = bin_all(job, binning, inputs, true);
    return binning;
}

BinnedRows binning_apply(SmoteJob *job, const Binning *binning, const Inputs *inputs)
{
    return bin_all(job, binning, inputs, false);
}
