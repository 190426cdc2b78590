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
    Release release = {.original = table_read(job, options->original, &options->read)};
    release.population = population_load(sample_ignoring_labels(release.original), options->scale);
    release.released = table_read_like(release.original, options->released, NULL);
    if (release.released->row_count > 0)
        require_real_rows(release.original);
    release.frame =
        frame_load_like(release.population->frame, sample_ignoring_labels(release.released));
    return release;
}
