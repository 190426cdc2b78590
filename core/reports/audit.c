/* How near a release comes to real rows. drift.c measures how faithful it is. */
#include "reports/audit_detection.h"
#include "reports/audit_identifying.h"
#include "reports/audit_rules.h"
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

/* The three tables as points. The holdout's are none if it was not given. */
typedef struct Nearness {
    const Distance *distance;
    Points released, holdout;
    const Neighbor *to_original; /* from each released row */
} Nearness;

static void report_closer(SmoteResult *report, const Nearness *nearness)
{
    const Neighbor *to_holdout =
        distance_nearest(nearness->distance, &nearness->holdout, &nearness->released);
    double originals = (double)nearness->distance->real.count;
    double chance = originals / (originals + (double)nearness->holdout.count);
    size_t closer = 0, ties = 0;
    for (size_t i = 0; i < nearness->released.count; i++) {
        closer += nearness->to_original[i].distance < to_holdout[i].distance;
        ties += nearness->to_original[i].distance == to_holdout[i].distance;
    }
    report_metric(report, "closer_to_original", NULL,
                  ((double)closer + (double)ties * chance) / (double)nearness->released.count);
    report_metric(report, "closer_by_chance", NULL, chance);
}

/* Of guessing that a real row was in the original, from how near the release comes to it. */
static double membership_auc(const Nearness *nearness)
{
    const Distance *distance = nearness->distance;
    const Points *sides[] = {&distance->real, &nearness->holdout};
    double *scores = SMOTE_NEW(distance->job, double, sides[0]->count + sides[1]->count);
    size_t count = 0;
    for (size_t side = 0; side < SMOTE_COUNT_OF(sides); side++) {
        const Neighbor *nearest = distance_nearest(distance, &nearness->released, sides[side]);
        for (size_t i = 0; i < sides[side]->count; i++)
            scores[count++] = -nearest[i].distance;
    }
    return ranking_auc(distance->job, scores, count, distance->real.count);
}

/* Real rows that the release never saw show what its distances would be if it leaked nothing.
 * Returns the membership AUC, or NaN without a holdout. */
static double report_nearness(SmoteResult *report, const Release *release, const Table *holdout,
                              int scale)
{
    const Population *population = release->population;
    const Distance *distance = distance_learn(population, scale);
    Frame *released = population_encode(population, release->released);
    Nearness nearness = {.distance = distance, .released = distance_place(distance, released)};
    nearness.to_original = distance_nearest(distance, &distance->real, &nearness.released);
    report_distances(distance->job, report, "distance", nearness.to_original, released->count);
    if (holdout) {
        nearness.holdout = distance_place(distance, population_encode(population, holdout));
        report_distances(distance->job, report, "holdout_distance",
                         distance_nearest(distance, &distance->real, &nearness.holdout),
                         holdout->row_count);
        report_closer(report, &nearness);
    }
    double membership = holdout ? membership_auc(&nearness) : NAN;
    frame_free_features(released);
    return membership;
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
    RowCopies copies = count_row_copies(&release);
    report_metric(report, "released_rows", NULL, (double)release.released->row_count);
    report_metric(report, "original_rows", NULL, (double)release.original->row_count);
    report_metric(report, "exact_copies", NULL, (double)copies.exact);
    report_metric(report, "rare_copies", NULL, (double)copies.rare);
    if (release.released->row_count == 0)
        return report;

    double membership = report_nearness(report, &release, holdout, options->release.scale);
    report_drift(report, &release);
    if (holdout)
        report_metric(report, "membership_auc", NULL, membership);
    report_identifying(report, &release, copies.rare);
    report_metric(report, "broken_rules", NULL, (double)count_rule_breakers(&release));
    report_metric(report, "detection_auc", NULL,
                  holdout ? detection_auc(&release, holdout, population_encode(population, holdout))
                          : detection_auc(&release, release.original, population->frame));
    return report;
}

const SmoteFunction AUDIT_FUNCTION = {
    .name = "smote_audit",
    .summary = "How near a released table comes to real rows, and how far it drifts from them",
    .shape = SMOTE_REPORT,
    PARAMETERS(RELEASE_TABLES, PARAMETER(holdout, TEXT, .names_table = true), RELEASE_OPTIONS),
    .fields = FIELDS,
    .run = audit,
};
