#include "reports/release.h"

const SmoteParameter OPTION_RELEASED = PARAMETER(released, TEXT, .required = true);
const SmoteParameter OPTION_ORIGINAL = PARAMETER(original, TEXT, .required = true);

void require_real_rows(const Table *table)
{
    const char *name = table->source->name;
    if (table->row_count == 0)
        smote_fail(table->job, SMOTE_BAD_DATA,
                   "%s has no rows to compare the release with" SMOTE_REMEDY
                   "Check the order of the tables, and filter.",
                   smote_quote(table->job, name, strlen(name)));
}

Release release_read(SmoteJob *job, const SmoteOptions *options)
{
    Release release = {.original = table_read(job, options->original, options)};
    release.population = population_load(sample_ignoring_labels(release.original), options->scale);
    release.released = population_read_other(release.population, options->released, options);
    if (release.released->row_count > 0)
        require_real_rows(release.original);
    release.frame =
        frame_load_like(release.population->frame, sample_ignoring_labels(release.released));
    return release;
}
