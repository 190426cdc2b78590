#include "sample/equal_rows.h"

#include "support/random.h"
#include "support/sort.h"

enum {
    /* A set with more rows than this, and more than one in HEAP_DIVISOR, is a common value. */
    HEAP_ROWS = 12,
    HEAP_DIVISOR = 20,
    MOST_COUNTERS = 1 << 22,
    MOST_COUNTERS_FOR_A_VALUE = 1 << 16,
    RARE_DIVISOR = 100
};

/* Chance pairs expected in the whole table, if every row were as likely as this one. */
static const double IMPROBABLE = 0.01;

static size_t number_in_side(const EqualRows *equal, size_t row)
{
    return row - side_of(equal, row) * equal->samples[0]->row_count;
}

uint64_t label_of(const EqualRows *equal, size_t row)
{
    const Sample *sample = equal->samples[side_of(equal, row)];
    ClassId class_id = sample_class(sample, number_in_side(equal, row));
    return class_id == NO_CLASS ? UINT64_MAX : sample->table->classes[class_id].hash;
}

static void list_columns(EqualRows *equal)
{
    const Table *table = equal->samples[0]->table;
    const Table *other = equal->samples[1] ? equal->samples[1]->table : NULL;
    for (size_t i = 0; i < table->column_count; i++) {
        size_t match = other ? table_match_column(other, table->columns[i].declared->name) : i;
        if (table->columns[i].role == ROLE_KEY || i == table->label || match == NO_COLUMN)
            continue;
        if (other && table->columns[i].width > 1 && !other->columns[match].declared->packed)
            continue;
        column_list_add(&equal->lists[0], table, i);
        if (other)
            column_list_add(&equal->lists[1], other, match);
    }
}

EqualRows find_equal_rows(const Sample *first, const Sample *second)
{
    SmoteJob *job = first->table->job;
    size_t all = first->row_count + (second ? second->row_count : 0);
    EqualRows equal = {.job = job,
                       .samples = {first, second},
                       .hashes = SMOTE_NEW(job, uint64_t, all),
                       .rows = SMOTE_NEW(job, uint32_t, all)};
    list_columns(&equal);
    hash_contents(first, &equal.lists[0], equal.hashes);
    if (second)
        hash_contents(second, &equal.lists[1], equal.hashes + first->row_count);

    uint64_t *keys = SMOTE_NEW(job, uint64_t, all);
    for (size_t row = 0; row < all; row++) {
        keys[equal.count] = equal.hashes[row];
        equal.rows[equal.count] = (uint32_t)row;
        equal.count += sample_has(equal.samples[side_of(&equal, row)], number_in_side(&equal, row));
    }
    sort_by_key(job, keys, equal.rows, equal.count);
    for (size_t start = 0, length; start < equal.count; start += length) {
        length = sorted_run_length(keys, start, equal.count);
        if (length == 1)
            continue;
        smote_check_step(job, equal.set_count);
        SMOTE_RESERVE(job, equal.sets, equal.set_count + 1);
        equal.sets[equal.set_count++] =
            (EqualSet){.first = (uint32_t)start, .count = (uint32_t)length};
    }
    smote_free(job, keys);
    return equal;
}

/* How many rows hold each value. Values share counters, which only makes chance look likelier. */
typedef struct ValueCounts {
    uint32_t *counters; /* `size` for each value of a row */
    size_t size;
    uint64_t *hashes; /* of the row last read */
    Role *roles;
} ValueCounts;

static uint32_t *counter_for(const ValueCounts *counts, size_t value)
{
    return &counts->counters[value * counts->size +
                             random_below(counts->hashes[value], counts->size)];
}

static ValueCounts value_counts_new(const EqualRows *equal)
{
    const ColumnList *list = &equal->lists[0];
    size_t size = SMOTE_MIN(MOST_COUNTERS / (list->values + 1), (size_t)MOST_COUNTERS_FOR_A_VALUE);
    size = SMOTE_MIN(size, 32 * equal->count);
    ValueCounts counts = {SMOTE_NEW(equal->job, uint32_t, size * list->values), size,
                          SMOTE_NEW(equal->job, uint64_t, list->values),
                          SMOTE_NEW(equal->job, Role, list->values)};
    for (size_t i = 0, value = 0; i < list->count; i++) {
        const Column *column = &equal->samples[0]->table->columns[list->columns[i]];
        for (size_t j = 0; j < SMOTE_MAX(column->width, 1); j++)
            counts.roles[value++] = column->role;
    }
    return counts;
}

static void count_values(EqualRows *equal, ValueCounts *counts)
{
    size_t values = equal->lists[0].values;
    for (size_t side = 0; side < 2 && equal->samples[side]; side++) {
        const Sample *sample = equal->samples[side];
        RowReader *reader = row_reader_new(sample);
        for (size_t row = 0; row < sample->row_count; row++) {
            if (!sample_has(sample, row))
                continue;
            row_read(reader, row);
            hash_values(reader, &equal->lists[side], counts->hashes);
            for (size_t value = 0; value < values; value++)
                ++*counter_for(counts, value);
        }
    }
    double pairs = (double)equal->count * ((double)equal->count - 1) / 2;
    equal->chance_pairs = pairs;
    for (size_t value = 0; value < values; value++) {
        double agreeing = 0;
        for (size_t i = value * counts->size; i < (value + 1) * counts->size; i++)
            agreeing += counts->counters[i] * (counts->counters[i] - 1.0) / 2;
        equal->chance_pairs *= agreeing / pairs;
    }
}

/* Reads the first row of each set, in rising order, which is much the quickest. */
void estimate_chance(EqualRows *equal)
{
    SmoteJob *job = equal->job;
    SmoteMark mark = smote_mark(job);
    ValueCounts counts = value_counts_new(equal);
    count_values(equal, &counts);

    uint64_t *first_rows = SMOTE_NEW(job, uint64_t, equal->set_count);
    uint32_t *order = SMOTE_NEW(job, uint32_t, equal->set_count);
    for (uint32_t i = 0; i < equal->set_count; i++) {
        first_rows[i] = equal->rows[equal->sets[i].first];
        order[i] = i;
    }
    sort_by_key(job, first_rows, order, equal->set_count);
    RowReader *reader = row_reader_new(equal->samples[0]);
    double others = (double)equal->count - 1;
    for (size_t i = 0; i < equal->set_count && !side_of(equal, first_rows[i]); i++) {
        EqualSet *set = &equal->sets[order[i]];
        row_read(reader, first_rows[i]);
        hash_values(reader, &equal->lists[0], counts.hashes);
        set->chance_equals = others;
        for (size_t value = 0; value < equal->lists[0].values; value++) {
            uint32_t holders = *counter_for(&counts, value);
            set->chance_equals *= (holders - 1) / others;
            set->rare_numbers += role_is_numeric(counts.roles[value]) &&
                                 holders <= set->count + equal->count / RARE_DIVISOR;
            set->own_fractions += counts.roles[value] == ROLE_NUMBER && holders == set->count;
        }
    }
    smote_release(job, mark);
}

bool is_heap(const EqualRows *equal, const EqualSet *set)
{
    return set->count > HEAP_ROWS && set->count > equal->count / HEAP_DIVISOR;
}

/* With few columns, the frequencies say little; but two fractions do not coincide by chance. */
bool is_improbable(const EqualRows *equal, const EqualSet *set)
{
    return set->chance_equals * (double)equal->count < IMPROBABLE || set->own_fractions >= 2;
}

static bool labels_agree(const EqualRows *equal, const EqualSet *set)
{
    const uint32_t *rows = equal->rows + set->first;
    for (size_t i = 1; i < set->count; i++)
        if (label_of(equal, rows[i]) != label_of(equal, rows[0]))
            return false;
    return true;
}

bool labels_show_chance(const EqualRows *equal, size_t least_disputed)
{
    size_t sets = 0, disputed = 0;
    for (size_t i = 0; i < equal->set_count; i++) {
        smote_check_step(equal->job, i);
        sets += equal->sets[i].is_copies;
        disputed += equal->sets[i].is_copies && !labels_agree(equal, &equal->sets[i]);
    }
    const Sample *sample = equal->samples[equal->samples[1] != NULL];
    double rows = 0, squares = 0;
    for (size_t i = 0; i < sample->table->class_count; i++) {
        rows += (double)sample->class_sizes[i];
        squares += (double)sample->class_sizes[i] * (double)sample->class_sizes[i];
    }
    return disputed >= least_disputed &&
           (double)disputed > (double)sets * (1 - squares / (rows * rows)) / 4;
}
