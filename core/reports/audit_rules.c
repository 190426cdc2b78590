#include "reports/audit_rules.h"

#include "making/making.h"
#include "synthesis/exemplars.h"
#include "synthesis/kept_rules.h"

/* A category that the original lacks has no exemplar, but as text it needs none. */
static void restore_new_text(const Release *release, const size_t *matches, const SmoteValue *own,
                             SmoteValue *values)
{
    for (size_t i = 0; i < release->original->column_count; i++) {
        const Column *column = &release->original->columns[i];
        if (column->role == ROLE_CATEGORY && column->declared->kind == SMOTE_KIND_TEXT &&
            own[matches[i]].type == SMOTE_TEXT)
            values[i] = smote_bytes(SMOTE_TEXT, own[matches[i]].bytes, own[matches[i]].size);
    }
}

/* The release may have other types, which the original's constraints must never be handed. So each
 * row is written again from its features, as the original would hold it. */
size_t count_rule_breakers(const Release *release)
{
    const Table *original = release->original, *released = release->released;
    SmoteJob *job = original->job;
    SmoteMark mark = smote_mark(job);
    const Rules *rules = kept_rules_learn(release->population)->by_leeway[LEEWAY_NONE];
    Training training = training_of_all(release->population);
    const Exemplars *exemplars = exemplars_find(&training);
    const uint32_t *labels = release_labels(release, released);
    size_t *matches = SMOTE_NEW(job, size_t, original->column_count), count = 0;
    for (size_t i = 0; i < original->column_count; i++)
        matches[i] = table_match_column(released, original->columns[i].declared->name);

    RowReader *reader = row_reader_new(sample_new(released));
    RowReader *writer = row_reader_new(sample_new(original));
    for (size_t row = 0; row < released->row_count; row++) {
        smote_check_step(job, 16 * row);
        exemplars_draft_row(exemplars, frame_features(release->frame, row), (ClassId)labels[row],
                            row, writer);
        make_from_draft(writer, NULL);
        restore_new_text(release, matches, row_read(reader, row)->values, writer->row.values);
        count += rules_count_broken(rules, writer, writer->row.values) > 0;
    }
    smote_release(job, mark);
    return count;
}
