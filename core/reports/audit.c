/* How near a release comes to real rows. drift.c measures how faithful it is. */
#include "reports/drift.h"
#include "support/sort.h"

struct Options {
    ReleaseOptions release;
    const char *holdout;
};

static const SmoteField FIELDS[] = {
    {"metric", SMOTE_GIVES_TEXT},
    {"column_name", SMOTE_GIVES_TEXT},
    {"value", SMOTE_GIVES_REAL},
    {0},
};

static void report_copies(SmoteResult *report, const Release *release)
{
    size_t exact = 0, rare = 0;
    for (size_t point = 0; point < release->frame->count; point++) {
        smote_check_step(release->original->job, point);
        uint32_t copies = population_copies(release->population, release->frame, point);
        exact += copies > 0;
        rare += copies > 0 && copies < CROWD;
    }
    report_metric(report, "exact_copies", NULL, (double)exact);
    report_metric(report, "rare_copies", NULL, (double)rare);
}

static void report_distances(SmoteJob *job, SmoteResult *report, const char *prefix,
                             const Neighbor *nearest, size_t count)
{
    static const struct {
        const char *name;
        double share;
    } QUANTILES[] = {{"min", 0}, {"p05", 0.05}, {"median", 0.5}, {"p95", 0.95}};
    uint64_t *keys = SMOTE_NEW(job, uint64_t, count);
    uint32_t *order = SMOTE_NEW(job, uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        keys[i] = sort_key_of(nearest[i].distance);
        order[i] = (uint32_t)i;
    }
    sort_by_key(job, keys, order, count);
    for (size_t i = 0; i < SMOTE_COUNT_OF(QUANTILES); i++) {
        size_t rank = (size_t)fmax(ceil(QUANTILES[i].share * (double)count), 1);
        report_metric(report, smote_format(job, "%s_%s", prefix, QUANTILES[i].name), NULL,
                      nearest[order[rank - 1]].distance);
    }
}

/* Real rows that the release never saw show what its distances would be if it leaked nothing. */
static void report_holdout(SmoteResult *report, const Population *population, const Table *table,
                           const Points *released, const Neighbor *to_original)
{
    Points holdout = population_place(
        population, frame_load_like(population->frame, sample_ignoring_labels(table)));
    report_distances(table->job, report, "holdout_distance",
                     population_nearest(population, &population->everyone, &holdout),
                     holdout.count);

    const Neighbor *to_holdout = population_nearest(population, &holdout, released);
    double originals = (double)population->everyone.count;
    double chance = originals / (originals + (double)holdout.count);
    size_t closer = 0, ties = 0;
    for (size_t i = 0; i < released->count; i++) {
        closer += to_original[i].distance < to_holdout[i].distance;
        ties += to_original[i].distance == to_holdout[i].distance;
    }
    report_metric(report, "closer_to_original", NULL,
                  ((double)closer + (double)ties * chance) / (double)released->count);
    report_metric(report, "closer_by_chance", NULL, chance);
}

static SmoteResult *audit(SmoteJob *job, const Options *options)
{
    Release release = release_read(job, &options->release);
    const Population *population = release.population;
    const Table *holdout =
        options->holdout ? table_read_like(release.original, options->holdout, NULL) : NULL;
    if (holdout)
        require_real_rows(holdout);

    SmoteResult *report = report_new(job, FIELDS);
    report_metric(report, "released_rows", NULL, (double)release.released->row_count);
    report_metric(report, "original_rows", NULL, (double)release.original->row_count);
    report_copies(report, &release);
    if (release.released->row_count == 0)
        return report;

    Points released = population_place(population, release.frame);
    const Neighbor *nearest = population_nearest(population, &population->everyone, &released);
    report_distances(job, report, "distance", nearest, released.count);
    if (holdout)
        report_holdout(report, population, holdout, &released, nearest);
    frame_free_features(release.frame);
    frame_free_features(population->frame);
    report_drift(report, &release);
    return report;
}

const SmoteFunction AUDIT_FUNCTION = {
    .name = "smote_audit",
    .summary = "How near a released table comes to real rows, and how far it drifts from them",
    .shape = SMOTE_REPORT,
    PARAMETERS(RELEASE_TABLES, PARAMETER(holdout, TEXT), RELEASE_OPTIONS),
    .fields = FIELDS,
    .run = audit,
};
