#include "reports/audit_identifying.h"

#include "synthesis/profiles.h"

RowCopies count_row_copies(const Release *release)
{
    const Population *population = release->population;
    const Table *table = release->original;
    SmoteMark mark = smote_mark(table->job);
    uint64_t *hashes = SMOTE_NEW(table->job, uint64_t, table->row_count);
    for (size_t row = 0; row < table->row_count; row++) {
        smote_check_step(table->job, row);
        hashes[row] = features_hash(table, frame_features(population->frame, row));
    }
    Holders real = holders_count(&population->people, population->rows, hashes, table->row_count);
    RowCopies copies = {0};
    for (size_t row = 0; row < release->frame->count; row++) {
        smote_check_step(table->job, row);
        Holding holding =
            holders_of(&real, features_hash(table, frame_features(release->frame, row)));
        copies.exact += holding != HELD_BY_NONE;
        copies.rare += holding == HELD_BY_FEW;
    }
    smote_release(table->job, mark);
    return copies;
}

/* One number may coincide with a real one, unless it is a category or names a group. */
static bool may_identify(Role role, SmoteValue meaning)
{
    return role == ROLE_KEY || role == ROLE_CARRIED ? smote_has_bytes(meaning)
                                                    : meaning.type != SMOTE_NULL;
}

typedef struct ColumnValues {
    uint32_t *rows;
    uint64_t *hashes;
    size_t count;
} ColumnValues;

static ColumnValues read_values(const Table *table, size_t column, Role role)
{
    ColumnValues values = {SMOTE_NEW(table->job, uint32_t, table->row_count),
                           SMOTE_NEW(table->job, uint64_t, table->row_count), 0};
    RowReader *reader = row_reader_new(sample_new(table));
    for (uint32_t row = 0; row < table->row_count; row++) {
        SmoteValue value = row_read(reader, row)->values[column];
        if (may_identify(role, table_meaning(table, column, value))) {
            values.rows[values.count] = row;
            values.hashes[values.count++] = table_hash(table, column, value);
        }
    }
    return values;
}

static size_t count_rare_values(const Release *release, size_t column)
{
    const Table *table = release->original;
    Role role = table->columns[column].role;
    size_t match = table_match_column(release->released, table->columns[column].declared->name);
    if (match == NO_COLUMN)
        return 0;
    SmoteMark mark = smote_mark(table->job);
    ColumnValues shown = read_values(release->released, match, role);
    ColumnValues real = shown.count > 0 ? read_values(table, column, role) : shown;
    Holders holders =
        holders_count(&release->population->people, real.rows, real.hashes, real.count);
    size_t rare = 0;
    for (size_t i = 0; i < shown.count; i++)
        rare += holders_of(&holders, shown.hashes[i]) == HELD_BY_FEW;
    smote_release(table->job, mark);
    return rare;
}

/* From the frames, which is far quicker than reading a column's values. */
static bool shows_rare_code(const Release *release, size_t category)
{
    const bool *crowded = release->population->maskings[category].crowded;
    for (size_t row = 0; row < release->frame->count; row++)
        if (!crowded[frame_features(release->frame, row).codes[category]])
            return true;
    return false;
}

/* A row counts once, under the column whose value is the rarer of the pair. */
static void count_profiles(const Release *release, size_t *counts)
{
    const Table *table = release->original;
    SmoteMark mark = smote_mark(table->job);
    Profiles *profiles = profiles_find(release->population);
    size_t *by_feature = SMOTE_NEW(table->job, size_t, table->numbers);
    for (size_t row = 0; profiles && row < release->frame->count; row++) {
        smote_check_step(table->job, 8 * row);
        size_t feature = profiles_breach(profiles, frame_features(release->frame, row).numbers);
        if (feature != NO_FEATURE)
            by_feature[feature]++;
    }
    for (size_t i = 0; i < table->column_count; i++)
        for (size_t element = 0; element < table->columns[i].width; element++)
            counts[i] += by_feature[table->columns[i].feature + element];
    smote_release(table->job, mark);
}

void report_identifying(SmoteResult *report, const Release *release, size_t rare_rows)
{
    const Table *table = release->original;
    size_t *counts = SMOTE_NEW(table->job, size_t, table->column_count), total = rare_rows;
    count_profiles(release, counts);
    for (size_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        smote_check(table->job);
        if (!role_is_numeric(column->role) &&
            (column->role != ROLE_CATEGORY || shows_rare_code(release, column->feature)))
            counts[i] = count_rare_values(release, i);
        total += counts[i];
    }
    report_metric(report, "identifying_values", NULL, (double)total);
    for (size_t i = 0; i < table->column_count; i++)
        if (counts[i] > 0)
            report_metric(report, "identifying_in_column", table->columns[i].declared->name,
                          (double)counts[i]);
}
