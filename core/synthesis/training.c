#include "synthesis/training.h"

#include "support/random.h"

enum {
    USUAL_ROWS = 20000,
    LEAST_ROWS = 3000,
    MOST_ROWS = 200000,
    USUAL_FEATURES = 64, /* a wider table gives fewer rows, to keep the cost of fitting */
    ROWS_PER_LEVEL = 40, /* of the widest category, so that few of its values are missed */
    CLASS_ROWS = 1000,
    LEAST_CLASS_ROWS = 20,
};

static Training empty_training(const Population *population, size_t capacity)
{
    const Table *table = population->table;
    return (Training){.population = population,
                      .rows = SMOTE_NEW(table->job, uint32_t, capacity),
                      .class_starts = SMOTE_NEW(table->job, size_t, table->class_count + 1)};
}

/* Each row's class, or NO_CLASS if it is a copy of a row that comes before it. */
static ClassId *classes_without_copies(const Population *population)
{
    const Table *table = population->table;
    const uint32_t *copies = population->people.copies;
    ClassId *classes = SMOTE_NEW(table->job, ClassId, table->row_count);
    bool *seen = SMOTE_NEW(table->job, bool, table->row_count);
    for (size_t i = 0; i < table->row_count; i++) {
        smote_check_step(table->job, i);
        uint32_t row = population->frame->order[i], id = copies ? copies[row] : row;
        classes[i] = seen[id] ? NO_CLASS : table->row_classes[row];
        seen[id] |= classes[i] != NO_CLASS;
    }
    return classes;
}

Training training_of_all(const Population *population)
{
    const Table *table = population->table;
    Training training = empty_training(population, table->row_count);
    SmoteMark mark = smote_mark(table->job);
    const ClassId *classes = classes_without_copies(population);
    size_t *next = SMOTE_NEW(table->job, size_t, table->class_count);
    for (size_t i = 0; i < table->row_count; i++)
        if (classes[i] != NO_CLASS)
            training.class_starts[classes[i] + 1]++;
    for (size_t i = 0; i < table->class_count; i++)
        training.class_starts[i + 1] += next[i] = training.class_starts[i];
    for (size_t i = 0; i < table->row_count; i++)
        if (classes[i] != NO_CLASS)
            training.rows[next[classes[i]]++] = population->frame->order[i];
    training.count = training.class_starts[table->class_count];
    smote_release(table->job, mark);
    return training;
}

static size_t rows_wanted(const Population *population)
{
    const Table *table = population->table;
    size_t features = SMOTE_MAX(table->numbers + table->categories, USUAL_FEATURES);
    size_t rows = SMOTE_MAX((size_t)USUAL_ROWS * USUAL_FEATURES / features, LEAST_ROWS);
    for (size_t category = 0; category < table->categories; category++) {
        size_t levels = 0;
        for (size_t code = 0; code < population->frame->levels[category].count; code++)
            levels += population->maskings[category].crowded[code];
        rows = SMOTE_MAX(rows, levels * ROWS_PER_LEVEL);
    }
    return SMOTE_MIN(rows, MOST_ROWS);
}

/* At even steps, since equal rows lie side by side and a run would take all of them or none. */
static void take_evenly(const uint32_t *from, size_t count, double offset, uint32_t *to,
                        size_t wanted)
{
    for (size_t i = 0; i < wanted; i++) {
        size_t place = (size_t)(((double)i + offset) * (double)count / (double)wanted);
        to[i] = from[wanted == count ? i : SMOTE_MIN(place, count - 1)];
    }
}

Training training_sample(const Training *all, uint64_t stream)
{
    const Population *population = all->population;
    size_t classes = population->table->class_count, wanted = rows_wanted(population);
    if (all->count <= wanted)
        return *all;

    Training sample = empty_training(population, all->count);
    size_t least = SMOTE_MAX(SMOTE_MIN(CLASS_ROWS, MOST_ROWS / classes), LEAST_CLASS_ROWS);
    for (size_t i = 0; i < classes; i++) {
        size_t size = training_class_size(all, i);
        size_t taken = SMOTE_MIN(SMOTE_MAX(size * wanted / all->count, least), size);
        uint32_t *rows = sample.rows + sample.count;
        /* Where a few people have nearly all of the rows, it takes more to find five. */
        for (;; taken = SMOTE_MIN(2 * taken, size)) {
            take_evenly(all->rows + all->class_starts[i], size, random_unit(stream), rows, taken);
            if (taken == size || is_crowd(&population->people, rows, taken))
                break;
        }
        sample.class_starts[i + 1] = sample.count += taken;
    }
    return sample;
}
