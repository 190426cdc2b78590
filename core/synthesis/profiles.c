#include "synthesis/profiles.h"

#include "support/random.h"
#include "support/sort.h"

enum {
    /* A number is constant if it is so in this share of the groups with several rows. That leaves
     * room for those who moved house. */
    CONSTANT_PERCENT = 80,
    REMEMBERED_PAIRS = 1 << 18,
};

/* The real rows that have each value of one number. */
typedef struct ValueIndex {
    size_t feature;
    HashIndex values;
    uint32_t *starts, *rows; /* value i's rows are from starts[i] to starts[i + 1] */
} ValueIndex;

typedef struct RowList {
    size_t feature;
    const uint32_t *rows;
    size_t count;
    uint64_t hash; /* of the set, the feature and the value */
} RowList;

/* The profiles of one group column. */
typedef struct ProfileSet {
    const Identity *identity;
    ValueIndex *indexes;
    size_t count;
} ProfileSet;

struct Profiles {
    const Population *population;
    ProfileSet *sets;
    size_t set_count;
    /* Hashes of pairs, with the verdict in the lowest bit. Common numbers have long lists. */
    uint64_t *remembered;
    RowList *matches; /* room for one for each number */
};

/* For each row, the group's row before it in the frame's order, or the row itself. */
static uint32_t *previous_rows(const Population *population, const Identity *identity)
{
    const Frame *frame = population->frame;
    SmoteJob *job = population->table->job;
    uint32_t *previous = SMOTE_NEW(job, uint32_t, frame->count);
    uint32_t *latest = SMOTE_NEW(job, uint32_t, frame->count); /* by group, plus 1 */
    for (size_t i = 0; i < frame->count; i++) {
        smote_check_step(job, i);
        uint32_t row = frame->order[i], *last = &latest[identity->ids[row]];
        previous[row] = *last ? *last - 1 : row;
        *last = row + 1;
    }
    smote_free(job, latest);
    return previous;
}

static bool is_constant(const Population *population, const Identity *identity,
                        const uint32_t *previous, size_t feature)
{
    enum {
        SEVERAL = 1,
        VARIES = 2
    };
    const Frame *frame = population->frame;
    uint8_t *states = SMOTE_NEW(population->table->job, uint8_t, frame->count);
    for (size_t row = 0; row < frame->count; row++) {
        smote_check_step(population->table->job, row);
        double own = frame_features(frame, row).numbers[feature];
        double other = frame_features(frame, previous[row]).numbers[feature];
        if (previous[row] != row && !isnan(own) && !isnan(other))
            states[identity->ids[row]] |= SEVERAL | (own != other ? VARIES : 0);
    }
    size_t several = 0, constant = 0;
    for (size_t group = 0; group < frame->count; group++) {
        several += states[group] != 0;
        constant += states[group] == SEVERAL;
    }
    smote_free(population->table->job, states);
    return several > 0 && constant * 100 >= several * CONSTANT_PERCENT;
}

/* One row for each profile that a group has had. */
static uint32_t *distinct_profiles(const Population *population, const ProfileSet *set,
                                   size_t *count)
{
    SmoteJob *job = population->table->job;
    const Frame *frame = population->frame;
    uint32_t *rows = SMOTE_NEW(job, uint32_t, frame->count);
    HashIndex seen = {0};
    for (uint32_t row = 0; row < frame->count; row++) {
        smote_check_step(job, row);
        uint64_t hash = set->identity->ids[row];
        for (size_t i = 0; i < set->count; i++)
            hash = random_draw(
                hash, sort_key_of(frame_features(frame, row).numbers[set->indexes[i].feature]));
        rows[hash_index_add(job, &seen, hash)] = row;
    }
    *count = seen.count;
    hash_index_clear(job, &seen);
    return rows;
}

static void fill_index(const Population *population, ValueIndex *index, const uint32_t *rows,
                       size_t count)
{
    SmoteJob *job = population->table->job;
    uint64_t *hashes = SMOTE_NEW(job, uint64_t, count);
    index->rows = memcpy(SMOTE_NEW(job, uint32_t, count), rows, count * sizeof *rows);
    index->starts = SMOTE_NEW(job, uint32_t, count + 1);
    for (size_t i = 0; i < count; i++)
        hashes[i] = number_hash(frame_features(population->frame, rows[i]).numbers[index->feature]);
    sort_by_key(job, hashes, index->rows, count);
    for (size_t i = 0; i < count; i++) {
        smote_check_step(job, i);
        index->starts[hash_index_add(job, &index->values, hashes[i]) + 1] = (uint32_t)i + 1;
    }
    smote_free(job, hashes);
}

static ProfileSet find_set(const Population *population, const Identity *identity)
{
    const Table *table = population->table;
    ProfileSet set = {identity, SMOTE_NEW(table->job, ValueIndex, table->numbers), 0};
    uint32_t *previous = previous_rows(population, identity);
    for (size_t feature = 0; feature < table->numbers; feature++)
        if (population->spreads[feature].deviation > 0 &&
            is_constant(population, identity, previous, feature))
            set.indexes[set.count++].feature = feature;
    smote_free(table->job, previous);
    return set;
}

Profiles *profiles_find(const Population *population)
{
    const Table *table = population->table;
    const People *people = &population->people;
    Profiles *profiles = SMOTE_NEW(table->job, Profiles, 1);
    *profiles = (Profiles){.population = population,
                           .sets = SMOTE_NEW(table->job, ProfileSet, people->identity_count),
                           .remembered = SMOTE_NEW(table->job, uint64_t, REMEMBERED_PAIRS),
                           .matches = SMOTE_NEW(table->job, RowList, table->numbers)};
    for (size_t i = 0; i < people->identity_count; i++) {
        if (people->identities[i].column == NO_COLUMN)
            continue;
        ProfileSet set = find_set(population, &people->identities[i]);
        if (set.count < 2)
            continue;
        size_t count;
        uint32_t *rows = distinct_profiles(population, &set, &count);
        for (ValueIndex *index = set.indexes; index < set.indexes + set.count; index++)
            fill_index(population, index, rows, count);
        smote_free(table->job, rows);
        profiles->sets[profiles->set_count++] = set;
    }
    return profiles->set_count > 0 ? profiles : NULL;
}

/* Whether some of the listed rows have the number too, but those of fewer than a crowd. */
static bool few_share(const Profiles *profiles, const ProfileSet *set, RowList list, size_t feature,
                      double number)
{
    uint32_t groups[CROWD];
    size_t count = 0;
    for (size_t i = 0; i < list.count && count < CROWD; i++) {
        if (frame_features(profiles->population->frame, list.rows[i]).numbers[feature] != number)
            continue;
        size_t place = 0;
        groups[count] = set->identity->ids[list.rows[i]];
        while (groups[place] != groups[count])
            place++;
        count += place == count;
    }
    return count > 0 && count < CROWD;
}

static size_t breach_in(Profiles *profiles, const ProfileSet *set, const double *numbers)
{
    size_t count = 0;
    for (const ValueIndex *index = set->indexes; index < set->indexes + set->count; index++) {
        uint32_t value = hash_index_find(&index->values, number_hash(numbers[index->feature]));
        if (value == HASH_ABSENT || isnan(numbers[index->feature]))
            continue;
        RowList own = {index->feature, index->rows + index->starts[value],
                       index->starts[value + 1] - index->starts[value],
                       random_draw(random_draw(set->identity->column, index->feature), value)};
        for (const RowList *other = profiles->matches; other < profiles->matches + count; other++) {
            RowList shorter = other->count < own.count ? *other : own;
            size_t feature = other->count < own.count ? own.feature : other->feature;
            uint64_t pair = random_draw(own.hash, other->hash) | 1;
            uint64_t *known = &profiles->remembered[pair / 2 % REMEMBERED_PAIRS];
            if ((*known | 1) != pair)
                *known = pair - !few_share(profiles, set, shorter, feature, numbers[feature]);
            if (*known & 1)
                return shorter.feature;
        }
        profiles->matches[count++] = own;
    }
    return NO_FEATURE;
}

size_t profiles_breach(Profiles *profiles, const double *numbers)
{
    size_t feature = NO_FEATURE;
    for (size_t i = 0; profiles && i < profiles->set_count && feature == NO_FEATURE; i++)
        feature = breach_in(profiles, &profiles->sets[i], numbers);
    return feature;
}
