#include "sample/copies.h"

#include "sample/equal_rows.h"
#include "sample/shuffle.h"
#include "support/hash_index.h"
#include "support/random.h"

enum {
    /* A table whose sets' sizes have a small common factor was loaded that many times. */
    MOST_LOADS = 10,
    LEAST_SETS_FOR_LOADS = 20,
    LEAST_DISPUTED_SETS = 10
};

/* Chance equals expected for one row, below which it is a copy in a table with too many pairs. */
static const double UNLIKELY = 0.5;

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
