#include "synthesis/people.h"

#include "profile/names.h"
#include "sample/copies.h"
#include "sample/groups.h"
#include "support/random.h"
#include "synthesis/births.h"

static size_t chosen_column(const Table *table, const char *group_by)
{
    return group_by && *group_by ? table_find_column(table, group_by, "group_by") : NO_COLUMN;
}

const Table *people_hide(const Table *table, const char *group_by)
{
    size_t chosen = chosen_column(table, group_by);
    if (chosen != NO_COLUMN && chosen == table->label)
        smote_fail(table->job, SMOTE_BAD_ARGUMENT,
                   "group_by cannot be the label column, %s" SMOTE_REMEDY
                   "Name the column that says whom each row is about.",
                   table_quote_column(table, chosen));
    for (size_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        if (i == chosen || (column->role == ROLE_CATEGORY && column->names_people))
            table = table_with_role(table, i, ROLE_GROUP);
    }
    return table;
}

static const uint32_t *ids_of(const Sample *sample, uint64_t *hashes)
{
    const uint32_t *ids =
        hashes ? group_numbers(sample->table->job, hashes, sample->row_count) : NULL;
    smote_free(sample->table->job, hashes);
    return ids;
}

static bool has_many_groups(SmoteJob *job, const Identity *identity, size_t rows)
{
    HashIndex seen = {0};
    for (size_t row = 0; row < rows && seen.count < FEWEST_GROUPS; row++)
        hash_index_add(job, &seen, random_draw(0, identity->ids[row]));
    bool many = seen.count == FEWEST_GROUPS;
    hash_index_clear(job, &seen);
    return many;
}

/* Whether a date of birth, or names that do not repeat, show that each row has its own subject. */
static bool describes_individuals(const Table *table)
{
    for (size_t i = 0; i < table->column_count; i++) {
        Role role = table->columns[i].role;
        NameClues clues = name_clues(table->columns[i].declared->name);
        if (role == ROLE_KEY || role == ROLE_CARRIED ? clues.personal_name || clues.person
                                                     : role == ROLE_TIME && clues.birth)
            return true;
    }
    return false;
}

/* Beside hundreds of patients, the names of a few doctors do not say whom a row is about. */
static void drop_few_names(People *people, const Table *table)
{
    size_t count = 0;
    for (size_t i = 0; i < people->identity_count; i++)
        if (!table->columns[people->identities[i].column].names_people ||
            has_many_groups(table->job, &people->identities[i], table->row_count))
            people->identities[count++] = people->identities[i];
    if (count > 0 || describes_individuals(table))
        people->identity_count = count;
}

People people_find(const Sample *sample, const Frame *frame, const char *group_by)
{
    const Table *table = sample->table;
    size_t chosen = chosen_column(table, group_by);
    People people = {.job = table->job,
                     .identities = SMOTE_NEW(table->job, Identity, table->column_count + 1),
                     .copies = ids_of(sample, copy_hashes(sample))};
    for (size_t i = 0; i < table->column_count; i++) {
        bool is_group = group_by ? i == chosen : table->columns[i].role == ROLE_GROUP;
        uint64_t *hashes = is_group   ? group_hashes(sample, i)
                           : group_by ? NULL
                                      : birth_hashes(frame, i);
        if (hashes)
            people.identities[people.identity_count++] = (Identity){i, ids_of(sample, hashes)};
    }
    if (!group_by)
        drop_few_names(&people, table);
    if (people.copies)
        people.identities[people.identity_count++] = (Identity){NO_COLUMN, people.copies};
    return people;
}

static size_t crowd_length_by(const Identity *identity, const uint32_t *rows, size_t count)
{
    uint32_t seen[CROWD];
    size_t seen_count = 0;
    for (size_t i = 0; i < count; i++) {
        size_t place = 0;
        seen[seen_count] = identity->ids[rows[i]];
        while (seen[place] != seen[seen_count])
            place++;
        if (place == seen_count && ++seen_count == CROWD)
            return i + 1;
    }
    return 0;
}

size_t crowd_length(const People *people, const uint32_t *rows, size_t count)
{
    size_t length = count >= CROWD ? CROWD : 0;
    for (size_t i = 0; length && i < people->identity_count; i++) {
        size_t needed = crowd_length_by(&people->identities[i], rows, count);
        length = needed ? SMOTE_MAX(length, needed) : 0;
    }
    return length;
}

bool *crowded_values(const People *people, const uint32_t *rows, const uint32_t *values,
                     size_t count, size_t value_count)
{
    SmoteJob *job = people->job;
    bool *crowded = SMOTE_NEW(job, bool, value_count);
    SmoteMark mark = smote_mark(job);

    /* A counting sort of the rows by their values. */
    uint32_t *next = SMOTE_NEW(job, uint32_t, value_count + 1);
    uint32_t *sorted = SMOTE_NEW(job, uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        smote_check_step(job, i);
        next[values[i] + 1]++;
    }
    for (size_t value = 1; value < value_count; value++)
        next[value] += next[value - 1];
    for (size_t i = 0; i < count; i++) {
        smote_check_step(job, i);
        sorted[next[values[i]]++] = rows[i];
    }

    for (size_t value = 0, start = 0; value < value_count; start = next[value++]) {
        smote_check_step(job, value);
        crowded[value] = is_crowd(people, sorted + start, next[value] - start);
    }
    smote_release(job, mark);
    return crowded;
}

Holders holders_count(const People *people, const uint32_t *rows, const uint64_t *hashes,
                      size_t count)
{
    Holders holders = {0};
    uint32_t *values = SMOTE_NEW(people->job, uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        smote_check_step(people->job, i);
        values[i] = hash_index_add(people->job, &holders.index, hashes[i]);
    }
    holders.crowded = crowded_values(people, rows, values, count, holders.index.count);
    smote_free(people->job, values);
    return holders;
}

Holding holders_of(const Holders *holders, uint64_t hash)
{
    uint32_t value = hash_index_find(&holders->index, hash);
    if (value == HASH_ABSENT)
        return HELD_BY_NONE;
    return holders->crowded[value] ? HELD_BY_CROWD : HELD_BY_FEW;
}
