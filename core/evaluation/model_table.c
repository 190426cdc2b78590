#include "evaluation/model_table.h"

#include "evaluation/entities.h"
#include "sample/groups.h"
#include "support/hash_index.h"

static bool is_group_or_category(const Table *table, size_t column)
{
    Role role = table->columns[column].role;
    return role == ROLE_GROUP || role == ROLE_CATEGORY;
}

static const Table *with_category(const Table *table, size_t column, bool is_used)
{
    if (is_used == (table->columns[column].role == ROLE_CATEGORY))
        return table;
    return table_with_role(table, column, is_used ? ROLE_CATEGORY : ROLE_CARRIED);
}

static uint64_t hash_at(RowReader *reader, size_t row, size_t column)
{
    return group_hash(reader->sample->table, column, row_read(reader, row)->values[column]);
}

/* Whether the rows with each value are all in one group. Most columns fail within a few rows. */
static bool lies_within(const Sample *sample, size_t column, const uint64_t *groups)
{
    SmoteJob *job = sample->table->job;
    SmoteMark mark = smote_mark(job);
    RowReader *reader = row_reader_new(sample);
    Nesting nesting = {0};
    bool nested = true;
    for (size_t row = 0; nested && row < sample->row_count; row++)
        nested = !sample_has(sample, row) ||
                 nesting_holds(job, &nesting, hash_at(reader, row, column), groups[row]);
    smote_release(job, mark);
    return nested;
}

/* Whole numbers that leave few gaps number their groups, and do not measure them. */
static bool numbers_groups(const Sample *sample, size_t column)
{
    const Table *table = sample->table;
    if (table->columns[column].role != ROLE_INTEGER || table->columns[column].declared->packed)
        return false;
    SmoteMark mark = smote_mark(table->job);
    RowReader *reader = row_reader_new(sample);
    HashIndex values = {0};
    double least = INFINITY, most = -INFINITY;
    for (size_t row = 0; row < sample->row_count; row++) {
        SmoteValue number = table_meaning(table, column, row_read(reader, row)->values[column]);
        if (!is_finite_number(number))
            continue;
        hash_index_add(table->job, &values, value_hash(number));
        least = fmin(least, smote_as_real(number));
        most = fmax(most, smote_as_real(number));
    }
    smote_release(table->job, mark);
    return 2 * (double)values.count > most - least;
}

const Table *table_for_models(const Sample *sample, size_t dealt_by)
{
    const Table *table = sample->table;
    uint64_t *groups = dealt_by == NO_COLUMN ? NULL : group_hashes(sample, dealt_by);
    for (size_t column = 0; column < table->column_count; column++) {
        if (!is_group_or_category(table, column))
            continue;
        bool is_new = groups && (column == dealt_by || lies_within(sample, column, groups));
        table = with_category(table, column, !is_new);
    }
    /* Subjects are often numbered class by class, so their numbers would give the label away. */
    if (groups && numbers_groups(sample, dealt_by))
        table = table_with_role(table, dealt_by, ROLE_CARRIED);
    smote_free(table->job, groups);
    return table;
}

/*
 * Whether the tables share no value. A category must also have many values to test, so that a few
 * rows score as they would among others. Reading both in turn soon finds a common value.
 */
static bool has_only_new_values(const Table *train, size_t train_column, const Table *test,
                                size_t test_column)
{
    SmoteJob *job = train->job;
    SmoteMark mark = smote_mark(job);
    RowReader *readers[] = {row_reader_new(sample_new(train)), row_reader_new(sample_new(test))};
    const size_t columns[] = {train_column, test_column};
    HashIndex values[2] = {0};
    bool shared = false;
    for (size_t i = 0; !shared && i < 2 * SMOTE_MAX(train->row_count, test->row_count); i++) {
        size_t side = i % 2, row = i / 2;
        if (row >= readers[side]->sample->row_count)
            continue;
        uint64_t hash = hash_at(readers[side], row, columns[side]);
        if (hash) {
            hash_index_add(job, &values[side], hash);
            shared = hash_index_find(&values[!side], hash) != HASH_ABSENT;
        }
    }
    smote_release(job, mark);
    return !shared &&
           (train->columns[train_column].role == ROLE_GROUP || values[1].count >= FEWEST_GROUPS);
}

static size_t matching_column(const Table *train, size_t column, const Table *test)
{
    return table_match_column(test, train->columns[column].declared->name);
}

void tables_for_models(const Table **train, const Table **test)
{
    for (size_t column = 0; column < (*train)->column_count; column++) {
        size_t match = is_group_or_category(*train, column) ? matching_column(*train, column, *test)
                                                            : NO_COLUMN;
        if (match == NO_COLUMN)
            continue;
        bool is_used = !has_only_new_values(*train, column, *test, match);
        *train = with_category(*train, column, is_used);
        *test = with_category(*test, match, is_used);
    }
    /* A change of role numbers the features afresh, but the test table has its own order. */
    for (size_t column = 0; column < (*train)->column_count; column++)
        if (role_is_feature((*train)->columns[column].role))
            (*test)->columns[matching_column(*train, column, *test)].feature =
                (*train)->columns[column].feature;
}
