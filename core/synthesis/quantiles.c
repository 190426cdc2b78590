#include "synthesis/quantiles.h"

#include "support/gaussian.h"
#include "support/sort.h"

enum {
    /* An extreme is cut to this many times the width of the next few crowds' values. */
    FENCE_WIDTHS = 4,
    FENCE_CROWDS = 4,
};

/* Training rows that have the quantity, in rising order of it. */
typedef struct SortedRows {
    double *values;
    uint32_t *rows, *positions;
    bool *crowded; /* whether a crowd, in any classes, has the value */
    size_t count;
} SortedRows;

static SortedRows sorted_new(SmoteJob *job, size_t capacity)
{
    return (SortedRows){SMOTE_NEW(job, double, capacity), SMOTE_NEW(job, uint32_t, capacity),
                        SMOTE_NEW(job, uint32_t, capacity), SMOTE_NEW(job, bool, capacity), 0};
}

static SortedRows sorted_part(const SortedRows *sorted, size_t first, size_t count)
{
    return (SortedRows){sorted->values + first, sorted->rows + first, sorted->positions + first,
                        sorted->crowded + first, count};
}

static double value_at(const Variables *variables, const Variable *quantity, size_t position)
{
    return variable_read(quantity, training_features(&variables->training, position));
}

static SortedRows sort_rows(SmoteJob *job, const Variables *variables, const Variable *quantity)
{
    const Training *training = &variables->training;
    SortedRows sorted = sorted_new(job, training->count);
    uint64_t *keys = SMOTE_NEW(job, uint64_t, training->count);
    for (size_t i = 0; i < training->count; i++) {
        if (variable_has(quantity, i)) {
            keys[sorted.count] = sort_key_of(value_at(variables, quantity, i));
            sorted.positions[sorted.count++] = (uint32_t)i;
        }
    }
    sort_by_key(job, keys, sorted.positions, sorted.count);
    for (size_t i = 0; i < sorted.count; i++) {
        sorted.values[i] = value_at(variables, quantity, sorted.positions[i]);
        sorted.rows[i] = training->rows[sorted.positions[i]];
    }
    return sorted;
}

/* Equal values share their middle rank. The outermost ranks are those of a crowd, not of a row. */
static void score_rows(const People *people, const SortedRows *sorted, float *scores)
{
    double count = (double)sorted->count;
    for (size_t start = 0, end = 0; start < sorted->count; start = end) {
        while (end < sorted->count && sorted->values[end] == sorted->values[start])
            end++;
        double rank = fmax(CROWD / 2.0, fmin((double)(start + end) / 2, count - CROWD / 2.0));
        float score = (float)normal_quantile(rank / count);
        bool crowded = is_crowd(people, sorted->rows + start, end - start);
        for (size_t i = start; i < end; i++) {
            scores[sorted->positions[i]] = score;
            sorted->crowded[i] = crowded;
        }
    }
}

/* How far out a value may lie, at the upper or the lower end. The rows are a crowd. */
static double fence(const People *people, const SortedRows *sorted, bool upper)
{
    size_t count = sorted->count;
    uint32_t *inward = SMOTE_NEW(people->job, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        inward[i] = sorted->rows[upper ? count - 1 - i : i];
    size_t outer = crowd_length(people, inward, count) - 1;
    size_t inner = SMOTE_MIN(FENCE_CROWDS * (outer + 1), count / 2);
    if (inner < 2 * outer)
        return upper ? INFINITY : -INFINITY;
    double edge = sorted->values[upper ? count - 1 - outer : outer];
    return edge + FENCE_WIDTHS * (edge - sorted->values[upper ? count - 1 - inner : inner]);
}

/* One vast salary would show through any average of five, and make four more that never were. */
static void cut_extremes(const People *people, const SortedRows *sorted)
{
    double least = fence(people, sorted, false), most = fence(people, sorted, true);
    for (size_t i = 0; i < sorted->count; i++)
        sorted->values[i] = fmax(least, fmin(sorted->values[i], most));
}

/* A point of the blurred curve: the mean of some consecutive values, at their middle. */
typedef struct Knot {
    double place, value;
    double tail; /* how far the values lie above their mean, on average; and so below it */
} Knot;

/* In a window that is longer than a crowd some people repeat. Equal values then count once, or the
 * mean would be that of whoever has most rows. */
static bool is_repeat(const double *window, size_t count, size_t i)
{
    return count > CROWD && i > 0 && window[i] == window[i - 1];
}

static Knot knot_of(const double *values, size_t first, size_t count)
{
    const double *window = values + first;
    Knot knot = {.place = (double)first + (double)count / 2};
    double counted = 0;
    for (size_t i = 0; i < count; i++)
        if (!is_repeat(window, count, i))
            knot.value += (window[i] - knot.value) / ++counted;
    for (size_t i = 0; i < count; i++)
        if (!is_repeat(window, count, i))
            knot.tail += fmax(window[i] - knot.value, 0) / counted;
    return knot;
}

/* Sets the edges of steps, from `*edge` up to the place of `to`, along a straight line. */
static void draw_line(Knot from, Knot to, size_t *edge, QuantileStep *steps, size_t count)
{
    for (; (double)*edge <= to.place; ++*edge) {
        double share = ((double)*edge - from.place) / (to.place - from.place);
        double value = from.value + share * (to.value - from.value);
        if (*edge > 0)
            steps[*edge - 1].to = value;
        if (*edge < count)
            steps[*edge].from = value;
    }
}

/* A moving average whose window always holds a crowd. The rows must be a crowd. */
static void blur(const People *people, const SortedRows *sorted, QuantileStep *steps)
{
    Knot last = {0};
    size_t edge = 0, count = sorted->count;
    for (size_t first = 0, length;
         (length = crowd_length(people, sorted->rows + first, count - first)) > 0;
         first += length / CROWD) {
        Knot knot = knot_of(sorted->values, first, length);
        if (first == 0)
            last.value = knot.value - knot.tail;
        draw_line(last, knot, &edge, steps, count);
        last = knot;
    }
    draw_line(last, (Knot){.place = (double)count, .value = last.value + last.tail}, &edge, steps,
              count);
}

static Quantiles make_steps(const People *people, const SortedRows *sorted, const float *scores,
                            QuantileStep *steps)
{
    blur(people, sorted, steps);
    for (size_t i = 0; i < sorted->count; i++) {
        steps[i].score = scores[sorted->positions[i]];
        steps[i].whole = true;
        for (size_t j = i - (i > 0); j < SMOTE_MIN(i + 2, sorted->count); j++)
            steps[i].whole &= rint(sorted->values[j]) == sorted->values[j];
        if (sorted->crowded[i])
            steps[i].from = steps[i].to = sorted->values[i];
    }
    return (Quantiles){steps, sorted->count};
}

/* Puts each class's rows at its start among the training positions, and counts them. */
static SortedRows part_by_class(const Training *training, const SortedRows *all, size_t *counts)
{
    const Table *table = training->population->table;
    SortedRows parted = sorted_new(table->job, training->count);
    for (size_t i = 0; i < all->count; i++) {
        ClassId class_id = table->row_classes[all->rows[i]];
        size_t place = training->class_starts[class_id] + counts[class_id]++;
        parted.values[place] = all->values[i];
        parted.rows[place] = all->rows[i];
        parted.positions[place] = all->positions[i];
        parted.crowded[place] = all->crowded[i];
    }
    return parted;
}

Quantiles *quantiles_learn(const Variables *variables, const Variable *quantity, float *scores)
{
    const Training *training = &variables->training;
    const Table *table = training->population->table;
    const People *people = &training->population->people;
    Quantiles *quantiles = SMOTE_NEW(table->job, Quantiles, table->class_count), pooled = {0};
    QuantileStep *steps = SMOTE_NEW(table->job, QuantileStep, training->count);
    QuantileStep *pooled_steps = SMOTE_NEW(table->job, QuantileStep, training->count);

    SmoteMark mark = smote_mark(table->job);
    SortedRows all = sort_rows(table->job, variables, quantity);
    score_rows(people, &all, scores);
    cut_extremes(people, &all);
    size_t *counts = SMOTE_NEW(table->job, size_t, table->class_count);
    SortedRows parted = part_by_class(training, &all, counts);
    for (size_t i = 0; i < table->class_count; i++) {
        size_t start = training->class_starts[i];
        SortedRows own = sorted_part(&parted, start, counts[i]);
        if (is_crowd(people, own.rows, own.count))
            quantiles[i] = make_steps(people, &own, scores, steps + start);
        else if (pooled.steps)
            quantiles[i] = pooled;
        else
            quantiles[i] = pooled = make_steps(people, &all, scores, pooled_steps);
    }
    smote_release(table->job, mark);
    if (!pooled.steps)
        smote_free(table->job, pooled_steps);
    return quantiles;
}
