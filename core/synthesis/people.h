/*
 * Counting the people behind some rows. What a crowd of five shares points at no one.
 *
 * A person is a group of a group column, or the rows that a date of birth shows to belong together.
 * Copies of a row are one person. Where there are several such ways to tell people apart, a crowd
 * needs five in each.
 */
#ifndef SMOTE_PEOPLE_H
#define SMOTE_PEOPLE_H

#include "features/frame.h"
#include "support/hash_index.h"

enum {
    CROWD = 5
};

/* One way to tell people apart. */
typedef struct Identity {
    size_t column;       /* or NO_COLUMN, for copies */
    const uint32_t *ids; /* by row, each below the count of rows */
} Identity;

typedef struct People {
    SmoteJob *job;
    Identity *identities; /* with none, each row is a person */
    size_t identity_count;
    const uint32_t *copies; /* the ids of that identity, or NULL if the table has no copies */
} People;

/* The table with the role group for the column `group_by`, and for text that names people. */
const Table *people_hide(const Table *table, const char *group_by);

/* Both hold all rows of such a table. `group_by` is the option: NULL, a column or empty. */
People people_find(const Sample *sample, const Frame *frame, const char *group_by);

/* The fewest rows, from the start of the list, that make a crowd; or 0 if all of them do not. */
size_t crowd_length(const People *people, const uint32_t *rows, size_t count);

static inline bool is_crowd(const People *people, const uint32_t *rows, size_t count)
{
    return crowd_length(people, rows, count) > 0;
}

/* For each value below `value_count`, whether a crowd has it. Row `rows[i]` has `values[i]`. */
bool *crowded_values(const People *people, const uint32_t *rows, const uint32_t *values,
                     size_t count, size_t value_count);

typedef enum Holding {
    HELD_BY_NONE,
    HELD_BY_FEW,
    HELD_BY_CROWD
} Holding;

/* The same for hashes, which may then be looked up. */
typedef struct Holders {
    HashIndex index;
    bool *crowded;
} Holders;

Holders holders_count(const People *people, const uint32_t *rows, const uint64_t *hashes,
                      size_t count);
Holding holders_of(const Holders *holders, uint64_t hash);

#endif
