#include "synthesis/inputs.h"

#include "support/random.h"
#include "support/sort.h"

enum {
    MOST_CONSIDERED = 1024,  /* the latest inputs */
    CHOOSING_WORK = 1 << 21, /* values read to choose among them */
    /* The targets of a choice with too many levels for a flag each. */
    RANDOM_TARGETS = 8,
    MEAN_TARGETS = 8,
};

static float *add_by_level(InputList *list, const Variables *variables, size_t turn)
{
    SmoteJob *job = variables->training.population->table->job;
    float *by_level = SMOTE_NEW(job, float, variables->items[turn].level_count + 1);
    list->items[list->count++] = (Input){turn, by_level};
    return by_level;
}

/* A few special values, such as ratings from 1 to 5, also have an order. */
static void add_order(InputList *list, const Variables *variables, size_t turn)
{
    const Variable *choice = &variables->items[turn];
    size_t levels = SMOTE_MIN(choice->level_count, MOST_FLAGS);
    double values[MOST_FLAGS];
    for (size_t level = 0; level < levels; level++)
        values[level] = training_features(&variables->training, choice->examples[level])
                            .numbers[choice->feature];
    float *by_level = add_by_level(list, variables, turn);
    for (size_t level = 0; level < levels; level++)
        for (size_t other = 0; other < levels; other++)
            if (!choice->is_band[level] && !choice->is_band[other])
                by_level[level] +=
                    (float)((values[level] > values[other]) - (values[level] < values[other])) / 2;
}

void inputs_add(InputList *list, const Variables *variables, size_t turn)
{
    const Variable *variable = &variables->items[turn];
    SMOTE_RESERVE(variables->training.population->table->job, list->items,
                  list->count + MOST_FLAGS + 1);
    if (variable->kind == QUANTITY) {
        list->items[list->count++] = (Input){turn, NULL};
        return;
    }
    size_t levels = variable->level_count;
    for (size_t level = levels <= 2; level < SMOTE_MIN(levels, MOST_FLAGS); level++)
        add_by_level(list, variables, turn)[level] = 1;
    if (variable->kind == CHOICE_OF_SPECIAL_VALUE && levels > 3)
        add_order(list, variables, turn);
}

static double squared_correlation(const Subject *subject, Input input, size_t step)
{
    double count = 0, x_sum = 0, y_sum = 0, x_squares = 0, y_squares = 0, products = 0;
    for (size_t i = 0; i < subject->count; i += step) {
        double x = input_value(input, subject->cells, subject->positions[i]);
        double y = subject->own[subject->positions[i]].score;
        count++;
        x_sum += x;
        y_sum += y;
        x_squares += x * x;
        y_squares += y * y;
        products += x * y;
    }
    double covariance = products - x_sum * y_sum / count;
    double variances = (x_squares - x_sum * x_sum / count) * (y_squares - y_sum * y_sum / count);
    return variances > 0 ? covariance * covariance / variances : 0;
}

typedef struct LevelSum {
    double sum, count;
} LevelSum;

/* The share of the input's variance that lies between the levels of a choice. Leaves each level's
 * sum in `sums`, measured from the mean in deviations. */
static double correlation_ratio(const Subject *subject, Input input, size_t step, LevelSum *sums)
{
    size_t levels = subject->variable->level_count;
    double count = 0, sum = 0, squares = 0, between = 0;
    memset(sums, 0, levels * sizeof *sums);
    for (size_t i = 0; i < subject->count; i += step) {
        double x = input_value(input, subject->cells, subject->positions[i]);
        LevelSum *level = &sums[subject->own[subject->positions[i]].level];
        level->sum += x;
        level->count++;
        count++;
        sum += x;
        squares += x * x;
    }
    double variance = (squares - sum * sum / count) / count;
    for (LevelSum *level = sums; level < sums + levels; level++) {
        level->sum = variance > 0 ? (level->sum - level->count * sum / count) / sqrt(variance) : 0;
        between += level->sum * level->sum / fmax(level->count, 1);
    }
    return between / count;
}

size_t inputs_choose(const Subject *subject, InputList earlier, Input chosen[MOST_INPUTS])
{
    SmoteJob *job = subject->job;
    size_t count = SMOTE_MIN(earlier.count, MOST_CONSIDERED), first = earlier.count - count;
    size_t step = subject->count * count / CHOOSING_WORK + 1;
    SmoteMark mark = smote_mark(job);
    LevelSum *sums = SMOTE_NEW(job, LevelSum, subject->variable->level_count);
    uint64_t *keys = SMOTE_NEW(job, uint64_t, count);
    uint32_t *order = SMOTE_NEW(job, uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        smote_check(job);
        Input input = earlier.items[first + i];
        keys[i] = sort_key_of(subject->variable->kind == QUANTITY
                                  ? -squared_correlation(subject, input, step)
                                  : -correlation_ratio(subject, input, step, sums));
        order[i] = (uint32_t)i;
    }
    sort_by_key(job, keys, order, count);
    count = SMOTE_MIN(count, MOST_INPUTS);
    for (size_t i = 0; i < count; i++)
        chosen[i] = earlier.items[first + order[i]];
    smote_release(job, mark);
    return count;
}

/*
 * Random signs stand in for the flags, whose distances they keep on average. Beside them, a level
 * has its mean of each input that clearly differs between levels, so that like levels lie close.
 */
static size_t describe_levels(const Subject *subject, const Input *chosen, size_t chosen_count,
                              double (*by_level)[MOST_TARGETS])
{
    size_t levels = subject->variable->level_count, width = RANDOM_TARGETS;
    for (size_t level = 0; level < levels; level++)
        for (size_t target = 0; target < RANDOM_TARGETS; target++)
            by_level[level][target] = random_draw(level, target) % 2 ? 0.5 : -0.5;

    LevelSum *sums = SMOTE_NEW(subject->job, LevelSum, levels);
    double by_chance = (double)levels / (double)subject->count;
    for (size_t i = 0; i < SMOTE_MIN(chosen_count, MEAN_TARGETS); i++) {
        if (correlation_ratio(subject, chosen[i], 1, sums) < 2 * by_chance)
            continue;
        for (size_t level = 0; level < levels; level++)
            by_level[level][width] = sums[level].sum / sums[level].count;
        width++;
    }
    return width;
}

/* Of two levels, one flag says all. */
static size_t flag_levels(size_t levels, double (*by_level)[MOST_TARGETS])
{
    size_t width = levels == 2 ? 1 : levels;
    for (size_t level = 0; level < width; level++)
        by_level[level][level] = 1;
    return width;
}

double *targets_of(const Subject *subject, const Input *chosen, size_t chosen_count, size_t *width)
{
    size_t levels = subject->variable->level_count;
    double(*by_level)[MOST_TARGETS] = smote_alloc(subject->job, levels, sizeof *by_level);
    *width = levels <= MOST_TARGETS ? flag_levels(levels, by_level)
                                    : describe_levels(subject, chosen, chosen_count, by_level);
    double *targets = smote_alloc(subject->job, subject->count * *width, sizeof *targets);
    for (size_t i = 0; i < subject->count; i++) {
        Cell cell = subject->own[subject->positions[i]];
        if (subject->variable->kind == QUANTITY)
            targets[i] = cell.score;
        else
            memcpy(targets + i * *width, by_level[cell.level], *width * sizeof *targets);
    }
    return targets;
}
