#include "evaluation/likeness.h"

#include "support/sort.h"

Difference *differences_new(const Table *table)
{
    return SMOTE_NEW(table->job, Difference, table->numbers + table->categories);
}

static void add_difference(Difference *difference, double size)
{
    if (isnan(size))
        return;
    difference->pairs++;
    difference->sum += size;
    difference->squares += size * size;
}

void differences_add(Difference *differences, const Frame *frame, size_t a, size_t b)
{
    size_t numbers = frame->sample->table->numbers, categories = frame->sample->table->categories;
    for (size_t j = 0; j < numbers; j++)
        add_difference(differences++,
                       fabs(frame->numbers[a * numbers + j] - frame->numbers[b * numbers + j]));
    for (size_t j = 0; j < categories; j++)
        add_difference(differences++,
                       frame->codes[a * categories + j] != frame->codes[b * categories + j]);
}

LabelLikeness label_likeness(const Sample *sample, const uint64_t *groups)
{
    const Table *table = sample->table;
    SmoteJob *job = table->job;
    SmoteMark mark = smote_mark(job);
    uint64_t *keys = SMOTE_NEW(job, uint64_t, sample->row_count);
    uint32_t *classes = SMOTE_NEW(job, uint32_t, sample->row_count);
    size_t labelled = 0, count = 0;
    for (size_t row = 0; row < sample->row_count; row++) {
        if (!sample_has(sample, row) || sample_class(sample, row) == NO_CLASS)
            continue;
        labelled++;
        keys[count] = groups[row];
        classes[count] = sample_class(sample, row);
        count += groups[row] != 0;
    }
    sort_by_key(job, keys, classes, count);

    size_t *in_group = SMOTE_NEW(job, size_t, table->class_count);
    size_t *in_all = SMOTE_NEW(job, size_t, table->class_count);
    double rows = 0, agreeing = 0, variance = 0, largest = 0;
    for (size_t start = 0, size; start < count; start += size) {
        size = sorted_run_length(keys, start, count);
        if (size == 1)
            continue;
        size_t agreeing_pairs = 0;
        for (size_t i = start; i < start + size; i++) {
            smote_check_step(job, i);
            agreeing_pairs += in_group[classes[i]]++;
            in_all[classes[i]]++;
        }
        for (size_t i = start; i < start + size; i++)
            in_group[classes[i]] = 0;
        /* Each row counts once, by the share of its group's other rows that agree with it. */
        rows += (double)size;
        agreeing += 2 * (double)agreeing_pairs / (double)(size - 1);
        variance += 2 * (double)size / (double)(size - 1);
        largest = fmax(largest, (double)size);
    }
    double by_chance = 0;
    for (size_t c = 0; rows > 0 && c < table->class_count; c++)
        by_chance += (double)in_all[c] * (double)in_all[c] / rows;
    smote_release(job, mark);
    if (by_chance == rows)
        return (LabelLikeness){0};
    return (LabelLikeness){.agreement = (agreeing - by_chance) / (rows - by_chance),
                           .standard_error = sqrt(variance) / rows,
                           .accompanied = rows / (double)labelled,
                           .largest = largest / (double)labelled};
}
