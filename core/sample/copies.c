/*
 * Equal rows form a set. Were the columns independent, chance would give a row as many equals as
 * the other rows times the product of its values' frequencies. A set is judged against that.
 *
 * No set is judged by its own labels. Keeping together only the equal rows that agree would leave
 * those that disagree to train a model against each other, which scores worse than guessing.
 */
#include "sample/copies.h"

#include "sample/contents.h"
#include "sample/shuffle.h"
#include "support/hash_index.h"
#include "support/random.h"
#include "support/sort.h"

enum {
    /* A set with more rows than this, and more than one in HEAP_DIVISOR, is a common value. */
    HEAP_ROWS = 12,
    HEAP_DIVISOR = 20,
    /* A table whose sets' sizes have a small common factor was loaded that many times. */
    MOST_LOADS = 10,
    LEAST_SETS_FOR_LOADS = 20,
    MOST_COUNTERS = 1 << 22,
    MOST_COUNTERS_FOR_A_VALUE = 1 << 16,
    LEAST_DISPUTED_SETS = 10,
    RARE_DIVISOR = 100,
    /* A test table may match the training table by accident in so many rows, or one in so many. */
    ACCIDENTAL_ROWS = 4,
    ACCIDENTAL_DIVISOR = 30
};

/* Chance pairs expected in the whole table, if every row were as likely as this one. */
static const double IMPROBABLE = 0.01;
/* Chance equals expected for one row, below which it is a copy in a table with too many pairs. */
static const double UNLIKELY = 0.5;

typedef struct EqualSet {
    uint32_t first, count;  /* places in EqualRows.rows */
    double chance_equals;   /* expected for one of its rows */
    uint32_t rare_numbers;  /* that few other rows have in their column */
    uint32_t own_fractions; /* that no other row has */
    bool is_copies;
} EqualSet;

/* The rows of one or two samples, numbered on from the first to the second. */
typedef struct EqualRows {
    SmoteJob *job;
    const Sample *samples[2];
    ColumnList lists[2];
    uint64_t *hashes; /* by row */
    uint32_t *rows;   /* those not dropped, with equal ones side by side in rising order */
    size_t count;
    EqualSet *sets; /* of two rows or more */
    size_t set_count;
    double chance_pairs; /* expected in all */
} EqualRows;

static size_t side_of(const EqualRows *equal, size_t row)
{
    return row >= equal->samples[0]->row_count;
}

static size_t number_in_side(const EqualRows *equal, size_t row)
{
    return row - side_of(equal, row) * equal->samples[0]->row_count;
}

static uint64_t label_of(const EqualRows *equal, size_t row)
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

static EqualRows find_equal_rows(const Sample *first, const Sample *second)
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
static void estimate_chance(EqualRows *equal)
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

static bool is_heap(const EqualRows *equal, const EqualSet *set)
{
    return set->count > HEAP_ROWS && set->count > equal->count / HEAP_DIVISOR;
}

/* With few columns, the frequencies say little; but two fractions do not coincide by chance. */
static bool is_improbable(const EqualRows *equal, const EqualSet *set)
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

/*
 * Columns that depend on each other make equal rows far likelier than we expect. Such rows disagree
 * on their labels about as often as any two rows do, which copies do not.
 */
static bool labels_show_chance(const EqualRows *equal, size_t least_disputed)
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

static void judge_sets(EqualRows *equal)
{
    estimate_chance(equal);
    double pairs = 0;
    for (const EqualSet *set = equal->sets; set < equal->sets + equal->set_count; set++)
        pairs += is_heap(equal, set) ? 0 : set->count * (set->count - 1.0) / 2;
    bool too_many = pairs > 2 * equal->chance_pairs + 10 * sqrt(equal->chance_pairs);
    for (EqualSet *set = equal->sets; set < equal->sets + equal->set_count; set++)
        set->is_copies = !is_heap(equal, set) &&
                         (is_improbable(equal, set) || (too_many && set->chance_equals < UNLIKELY));
    if (labels_show_chance(equal, LEAST_DISPUTED_SETS))
        for (size_t i = 0; i < equal->set_count; i++)
            equal->sets[i].is_copies = false;
}

/* A designed table also repeats each combination equally often, but seldom has fractions. */
static size_t times_loaded(const EqualRows *equal)
{
    size_t rows = 0, factor = 0;
    for (size_t i = 0; i < equal->set_count; i++) {
        rows += equal->sets[i].count;
        for (size_t other = equal->sets[i].count; other;) {
            size_t rest = factor % other;
            factor = other;
            other = rest;
        }
    }
    const Table *table = equal->samples[0]->table;
    bool may_be_designed = factor > 2 && rows == factor * equal->set_count;
    for (size_t i = 0; i < table->column_count; i++)
        may_be_designed &= table->columns[i].role != ROLE_NUMBER;
    bool is_reloaded =
        rows == equal->count && equal->set_count >= LEAST_SETS_FOR_LOADS && !may_be_designed;
    return is_reloaded && factor <= MOST_LOADS ? factor : 1;
}

/* In a table loaded several times, even the rows that chance made equal are copies, so many at a
 * time. */
static void hash_reloaded_rows(const EqualRows *equal, size_t loads, uint64_t *hashes)
{
    size_t count;
    const uint32_t *rows = sample_shuffled(equal->samples[0], 0, &count);
    HashIndex seen = {0};
    uint32_t *times_seen = SMOTE_NEW(equal->job, uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        smote_check_step(equal->job, i);
        if (hashes[rows[i]])
            continue;
        uint64_t hash = random_draw(equal->hashes[rows[i]], label_of(equal, rows[i]));
        hashes[rows[i]] =
            random_draw(hash, times_seen[hash_index_add(equal->job, &seen, hash)]++ / loads);
    }
}

uint64_t *copy_hashes(const Sample *sample)
{
    SmoteJob *job = sample->table->job;
    uint64_t *hashes = SMOTE_NEW(job, uint64_t, sample->row_count);
    SmoteMark mark = smote_mark(job);
    EqualRows equal = find_equal_rows(sample, NULL);
    if (equal.set_count > 0)
        judge_sets(&equal);
    size_t copied_rows = 0;
    for (size_t i = 0; i < equal.set_count; i++) {
        smote_check_step(job, i);
        const uint32_t *rows = equal.rows + equal.sets[i].first;
        for (size_t j = 0; equal.sets[i].is_copies && j < equal.sets[i].count; j++, copied_rows++)
            hashes[rows[j]] = equal.hashes[rows[j]];
    }
    size_t loads = times_loaded(&equal);
    if (loads > 1 && copied_rows < equal.count)
        hash_reloaded_rows(&equal, loads, hashes);
    smote_release(job, mark);
    if (copied_rows > 0 || loads > 1)
        return hashes;
    smote_free(job, hashes);
    return NULL;
}

/*
 * Returns false if the keys cannot tell: when a table has none, or when rows with the same key
 * mostly differ, as they do in two tables that are each numbered from 1.
 */
static bool count_by_key(const EqualRows *equal, size_t *shared)
{
    const Sample *train = equal->samples[0], *test = equal->samples[1];
    const uint64_t *train_keys = key_hashes(train), *test_keys = key_hashes(test);
    if (!train_keys || !test_keys)
        return false;
    HashIndex keys = {0};
    uint32_t *test_rows = SMOTE_NEW(equal->job, uint32_t, test->row_count);
    for (size_t row = 0; row < test->row_count; row++) {
        smote_check_step(equal->job, row);
        if (test_keys[row])
            test_rows[hash_index_add(equal->job, &keys, test_keys[row])] =
                (uint32_t)(train->row_count + row);
    }
    size_t same_key = 0;
    bool *is_shared = SMOTE_NEW(equal->job, bool, keys.count);
    for (size_t row = 0; row < train->row_count; row++) {
        smote_check_step(equal->job, row);
        uint32_t number = hash_index_find(&keys, train_keys[row]);
        if (number == HASH_ABSENT || is_shared[number])
            continue;
        same_key++;
        is_shared[number] = equal->hashes[row] == equal->hashes[test_rows[number]] &&
                            label_of(equal, row) == label_of(equal, test_rows[number]);
        *shared += is_shared[number];
    }
    return keys.count > 0 && 2 * *shared >= same_key;
}

static size_t test_rows_in(const EqualRows *equal, const EqualSet *set)
{
    size_t rows = 0;
    for (size_t i = 0; i < set->count; i++)
        rows += side_of(equal, equal->rows[set->first + i]);
    return rows;
}

/*
 * Whatever the columns, chance puts a row in the training table exactly once with a probability of
 * at most 1/e. If nearly every different test row is there once, the one is part of the other.
 */
static bool test_is_part_of_train(const EqualRows *equal)
{
    size_t different = equal->samples[1]->row_count, matched_once = 0;
    for (const EqualSet *set = equal->sets; set < equal->sets + equal->set_count; set++) {
        size_t test_rows = test_rows_in(equal, set);
        different -= test_rows > 0 ? test_rows - 1 : 0;
        matched_once += test_rows > 0 && set->count == test_rows + 1;
    }
    return matched_once > 2 * (size_t)ACCIDENTAL_ROWS && 10 * matched_once >= 9 * different;
}

/* Stricter than judge_sets(), since a synthetic row of common values may well equal a test row. */
static size_t count_as_copies(EqualRows *equal)
{
    estimate_chance(equal);
    size_t shared = 0;
    bool is_part = test_is_part_of_train(equal), certain = is_part;
    for (EqualSet *set = equal->sets; set < equal->sets + equal->set_count; set++) {
        smote_check_step(equal->job, (size_t)(set - equal->sets));
        size_t test_rows = test_rows_in(equal, set);
        set->is_copies = test_rows > 0 && test_rows < set->count &&
                         (is_part || (is_improbable(equal, set) && !is_heap(equal, set)));
        shared += set->is_copies ? test_rows : 0;
        certain |= set->is_copies && (set->own_fractions >= 2 || set->rare_numbers >= 3);
    }
    bool many =
        shared > ACCIDENTAL_ROWS && shared > equal->samples[1]->row_count / ACCIDENTAL_DIVISOR;
    return (certain || many) && !labels_show_chance(equal, 1) ? shared : 0;
}

size_t count_shared_rows(const Sample *train, const Sample *test)
{
    SmoteJob *job = train->table->job;
    SmoteMark mark = smote_mark(job);
    EqualRows equal = find_equal_rows(train, test);
    size_t shared = 0;
    if (equal.set_count > 0 && !count_by_key(&equal, &shared))
        shared = count_as_copies(&equal);
    smote_release(job, mark);
    return shared;
}
