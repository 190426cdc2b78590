#include "reports/release.h"

void require_real_rows(const Table *table)
{
    const char *name = table->source->name;
    if (table->row_count == 0)
        smote_fail(table->job, SMOTE_BAD_DATA,
                   "%s has no rows to compare the release with" SMOTE_REMEDY
                   "Check the order of the tables, and filter.",
                   smote_quote(table->job, name, strlen(name)));
}

Release release_read(SmoteJob *job, const ReleaseOptions *options)
{
    ReadOptions read = options->read;
    read.label_may_be_continuous = true;
    const Population *population =
        population_load(table_read(job, options->original, &read), options->group_by);
    const Table *released = table_read_like(population->table, options->released, NULL);
    if (released->row_count > 0)
        require_real_rows(population->table);
    return (Release){population->table, released, population,
                     population_encode(population, released)};
}

uint32_t *release_labels(const Release *release, const Table *table)
{
    const Table *original = release->original;
    uint32_t *labels = SMOTE_NEW(table->job, uint32_t, table->row_count);
    uint32_t *codes = SMOTE_NEW(table->job, uint32_t, table->class_count);
    for (size_t i = 0; i < table->class_count && table_has_classes(original); i++) {
        smote_check(table->job);
        size_t match = table == original ? i : table_find_class(original, table->classes[i].name);
        codes[i] = (uint32_t)SMOTE_MIN(match, original->class_count);
    }
    for (size_t row = 0; row < table->row_count; row++) {
        ClassId class_id = table->row_classes[row];
        labels[row] = class_id == NO_CLASS ? (uint32_t)original->class_count + 1 : codes[class_id];
    }
    return labels;
}

void report_metric(SmoteResult *report, const char *metric, const char *column, double value)
{
    REPORT_ADD(report, smote_string(metric), column ? smote_string(column) : smote_null(),
               isnan(value) ? smote_null() : smote_real(value));
}
