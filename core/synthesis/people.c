#include "synthesis/people.h"

#include "sample/copies.h"
#include "sample/groups.h"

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

People people_find(const Sample *sample, const char *group_by)
{
    const Table *table = sample->table;
    size_t chosen = chosen_column(table, group_by);
    People people = {.job = table->job,
                     .identities = SMOTE_NEW(table->job, Identity, table->column_count + 1),
                     .copies = ids_of(sample, copy_hashes(sample))};
    for (size_t i = 0; i < table->column_count; i++)
        if (group_by ? i == chosen : table->columns[i].role == ROLE_GROUP)
            people.identities[people.identity_count++] =
                (Identity){i, ids_of(sample, group_hashes(sample, i))};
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
