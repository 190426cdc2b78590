/* Finds the test rows that a training table has too. */
#include "sample/copies.h"
#include "sample/equal_rows.h"
#include "support/hash_index.h"

enum {
    /* A test table may match the training table by accident in so many rows, or one in so many. */
    ACCIDENTAL_ROWS = 4,
    ACCIDENTAL_DIVISOR = 30
};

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

/* Stricter than copy_hashes(), since a synthetic row of common values may well equal a test row. */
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
