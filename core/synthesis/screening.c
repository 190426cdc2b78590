#include "synthesis/screening.h"

#include "support/random.h"
#include "support/sort.h"
#include "synthesis/matching.h"

/* More candidates than are thought to be needed, so that one batch is usually enough. */
static const double MARGIN = 1.05;

enum {
    /* A batch is ranked as a whole, so even a few rows need a fair sample. */
    FAIR_BATCH = 1000,
    SMALLEST_BATCH = 100, /* where there are very many classes or features */
    MOST_BATCH_VALUES = 1 << 22,
    /* Means are matched in classes of up to this many new rows, and these many in all. */
    MOST_MATCHED = 20000,
    MOST_MATCHED_IN_ALL = 100000,
    /* A class is given up after this many candidates, if fewer than one in a hundred passed. */
    PATIENCE = 4000,
    HOPELESS_ODDS = 100,
    MOST_REPLACEMENTS = 64, /* of numbers in one profile */
    REPLACEMENT_CHOICES = 8,
};

enum {
    STREAM_CANDIDATES,
    STREAM_PROFILES,
    STREAM_ORDER,
};

typedef enum Verdict {
    PASSED,
    PASSED_AS_COMMON, /* it is exempt from drop_closest */
    DROPPED,
} Verdict;

/* One batch on its way through. */
typedef struct Inspection {
    const Screening *screening;
    const Table *table;
    const KnnIndex *real_rows; /* for drop_closest */
    Candidates *candidates;
    size_t count;
    Frame *made;
    Verdict *verdicts;
} Inspection;

/* The nearest to `number`, but for itself, among a few other candidates' values. */
static double replacement(const Inspection *inspection, size_t feature, double number,
                          size_t choices, uint64_t stream)
{
    double best = number;
    for (size_t i = 0; i < choices; i++) {
        size_t other = random_below(random_draw(stream, i), inspection->count);
        double value = frame_features(inspection->made, other).numbers[feature];
        if (!isnan(value) && value != number &&
            (best == number || fabs(value - number) < fabs(best - number)))
            best = value;
    }
    return best;
}

/*
 * With a few small whole numbers in a profile, nearly every candidate matches someone in two of
 * them. So rather than drop it, we move the offending number to a value that another candidate has.
 */
static void avoid_profiles(Inspection *inspection, uint64_t stream)
{
    const Table *table = inspection->table;
    Profiles *profiles = inspection->screening->profiles;
    double *numbers = SMOTE_NEW(table->job, double, table->numbers);
    for (size_t i = 0; i < inspection->count; i++) {
        smote_check(table->job);
        memcpy(numbers, frame_features(inspection->made, i).numbers,
               table->numbers * sizeof *numbers);
        for (size_t attempt = 0, feature;
             attempt < MOST_REPLACEMENTS &&
             (feature = profiles_breach(profiles, numbers)) != NO_FEATURE;
             attempt++) {
            numbers[feature] = candidates_at(inspection->candidates, i).numbers[feature] =
                replacement(inspection, feature, numbers[feature],
                            REPLACEMENT_CHOICES >> attempt / (MOST_REPLACEMENTS / 4),
                            random_draw(random_draw(stream, i), attempt));
        }
    }
    inspection->made = candidates_as_made(inspection->candidates);
}

/* Only an anchored number can stray past the real range, and so perhaps past its type's. */
static void drop_strays(const Inspection *inspection)
{
    const Spread *spreads = inspection->candidates->population->spreads;
    for (size_t i = 0; i < inspection->count; i++) {
        double *numbers = candidates_at(inspection->candidates, i).numbers;
        for (size_t j = 0; j < inspection->table->numbers; j++) {
            if (numbers[j] < spreads[j].least || numbers[j] > spreads[j].most) {
                numbers[j] = spreads[j].mean;
                inspection->verdicts[i] = DROPPED;
            }
        }
    }
}

static size_t drop_broken(const Inspection *inspection)
{
    size_t count = 0;
    for (size_t i = 0; i < inspection->count; i++) {
        if (inspection->candidates->broken[i]) {
            inspection->verdicts[i] = DROPPED;
            count++;
        }
    }
    return count;
}

/* No generator draws one, but a repair may look one up. */
static bool gained_rare_category(const Inspection *inspection, size_t index)
{
    const Population *population = inspection->candidates->population;
    const uint32_t *codes = frame_features(inspection->made, index).codes;
    const uint32_t *drawn = candidates_at(inspection->candidates, index).codes;
    for (size_t i = 0; i < inspection->table->categories; i++) {
        size_t unknown = population->frame->levels[i].count;
        if (!population->maskings[i].crowded[codes[i]] && codes[i] != unknown &&
            drawn[i] != unknown)
            return true;
    }
    return false;
}

static void drop_identifying(const Inspection *inspection)
{
    const Screening *screening = inspection->screening;
    for (size_t i = 0; i < inspection->count; i++) {
        smote_check_step(inspection->table->job, 8 * i);
        if (inspection->verdicts[i] == DROPPED)
            continue;
        Features row = frame_features(inspection->made, i);
        Likeness likeness = guard_judge(screening->guard, row, inspection->candidates->classes[i]);
        if (likeness == LIKE_SOMEONE || gained_rare_category(inspection, i) ||
            kept_rules_expose(screening->rules, row.numbers) ||
            profiles_breach(screening->profiles, row.numbers) != NO_FEATURE)
            inspection->verdicts[i] = DROPPED;
        else if (likeness == LIKE_A_CROWD)
            inspection->verdicts[i] = PASSED_AS_COMMON;
    }
}

static const KnnIndex *index_real_rows(const Screening *screening, const Candidates *release)
{
    const Table *table = release->population->table;
    Frame real = *release->population->frame;
    real.count = guard_row_count(screening->guard);
    real.numbers = smote_alloc_unzeroed(table->job, real.count * table->numbers, sizeof(double));
    real.codes = SMOTE_NEW(table->job, uint32_t, real.count * table->categories);
    real.order = SMOTE_NEW(table->job, uint32_t, real.count);
    for (uint32_t row = 0; row < real.count; row++) {
        smote_check_step(table->job, row);
        features_copy(table, frame_features(&real, row), guard_masked_row(screening->guard, row));
        real.order[row] = row;
    }
    Points points = distance_place(screening->distance, &real);
    return knn_index_new(table->job, &screening->distance->space.metric, &points,
                         release->batch.count);
}

static void keep_distance(void *context, size_t query, const Neighbor *neighbors, size_t count)
{
    ((uint64_t *)context)[query] = sort_key_of(neighbors->distance);
}

/*
 * Rows with gaps are ranked apart. A gap counts as the mean, which draws them together, so they
 * would otherwise take most of the drops and the release would have too few of them.
 */
static void drop_closest(const Inspection *inspection, bool with_gaps)
{
    const Screening *screening = inspection->screening;
    const Table *table = inspection->table;
    uint32_t *ranked = SMOTE_NEW(table->job, uint32_t, inspection->count);
    Points queries = {inspection->made->numbers, inspection->made->codes, ranked, 0};
    for (uint32_t i = 0; i < inspection->count; i++) {
        const double *numbers = candidates_at(inspection->candidates, i).numbers;
        if (inspection->verdicts[i] == PASSED &&
            (gaps_hash(numbers, table->numbers) != 0) == with_gaps)
            ranked[queries.count++] = i;
    }
    space_fill_missing(&screening->distance->space, inspection->made, &queries);
    uint64_t *distances = SMOTE_NEW(table->job, uint64_t, queries.count);
    knn_index_search(
        table->job, inspection->real_rows,
        &(Search){.queries = queries, .k = 1, .visit = keep_distance, .context = distances});
    sort_by_key(table->job, distances, ranked, queries.count);
    size_t dropped = (size_t)rint(screening->drop_closest * (double)queries.count);
    for (size_t i = 0; i < dropped; i++)
        inspection->verdicts[ranked[i]] = DROPPED;
}

/* One class's progress. */
typedef struct Quota {
    Shortage tally;
    size_t wanted;
    const uint32_t *places; /* in the release, of the rows that are still wanted */
    Matching *matching;     /* or NULL */
} Quota;

static size_t batch_size(const Table *table, const Quota *quota)
{
    size_t per_row = quota->matching ? MATCHING_CHOICES : 1;
    double odds = ((double)quota->tally.drawn + 1) / ((double)quota->tally.passed + 1);
    double needed = MARGIN * odds * (double)(per_row * quota->wanted);
    size_t least =
        table->class_count * FAIR_BATCH <= MOST_MATCHED_IN_ALL ? FAIR_BATCH : SMALLEST_BATCH;
    size_t most =
        SMOTE_MIN(MOST_BATCH, MOST_BATCH_VALUES / (table->numbers + table->categories + 1));
    size_t size = (size_t)fmin(fmax(needed, (double)least), (double)most);
    return SMOTE_MAX(size, SMALLEST_BATCH);
}

static Inspection inspect_batch(const Screening *screening, const KnnIndex *real_rows,
                                const Candidates *release, Quota *quota)
{
    const Table *table = release->population->table;
    ClassId class_id = quota->tally.class_id;
    size_t count = batch_size(table, quota);
    uint64_t stream = random_draw(random_draw(screening->stream, table->classes[class_id].hash),
                                  quota->tally.drawn);
    Inspection inspection = {.screening = screening,
                             .table = table,
                             .real_rows = real_rows,
                             .candidates =
                                 candidates_new(release->population, release->exemplars, count),
                             .count = count,
                             .verdicts = SMOTE_NEW(table->job, Verdict, count)};
    inspection.candidates->rules = release->rules;
    for (size_t i = 0; i < count; i++)
        inspection.candidates->classes[i] = class_id;
    screening->generator->draw(screening->generator,
                               &(CandidateBatch){class_id, random_draw(stream, STREAM_CANDIDATES),
                                                 inspection.candidates->first, count});
    drop_strays(&inspection);
    inspection.made = candidates_as_made(inspection.candidates);
    if (screening->profiles)
        avoid_profiles(&inspection, random_draw(stream, STREAM_PROFILES));
    quota->tally.broke_rules += drop_broken(&inspection);
    drop_identifying(&inspection);
    if (screening->drop_closest > 0) {
        drop_closest(&inspection, false);
        drop_closest(&inspection, true);
    }
    quota->tally.drawn += count;
    return inspection;
}

static void keep_passed(const Inspection *inspection, Quota *quota, Candidates *release)
{
    Features choices[MATCHING_CHOICES];
    size_t count = 0;
    for (size_t i = 0; i < inspection->count; i++) {
        smote_check_step(inspection->table->job, 8 * i);
        quota->tally.passed += inspection->verdicts[i] != DROPPED;
        if (inspection->verdicts[i] == DROPPED || quota->wanted == 0)
            continue;
        choices[count++] = candidates_at(inspection->candidates, i);
        if (quota->matching && count < MATCHING_CHOICES)
            continue;
        ClassId class_id = quota->tally.class_id;
        size_t chosen = quota->matching ? matching_choose(quota->matching, class_id, choices) : 0;
        features_copy(inspection->table, candidates_at(release, *quota->places), choices[chosen]);
        release->classes[*quota->places++] = class_id;
        quota->wanted--;
        count = 0;
    }
}

static bool is_hopeless(const Quota *quota)
{
    const Shortage *tally = &quota->tally;
    return tally->drawn >= PATIENCE && tally->passed * HOPELESS_ODDS < tally->drawn;
}

static Shortage fill_release(const Screening *screening, const size_t *targets, Candidates *release)
{
    const Table *table = release->population->table;
    SmoteJob *job = table->job;
    size_t total = release->batch.count;
    SmoteMark start = smote_mark(job);
    uint32_t *places = SMOTE_NEW(job, uint32_t, total);
    for (uint32_t i = 0; i < total; i++)
        places[i] = i;
    random_shuffle(job, random_draw(screening->stream, STREAM_ORDER), places, total, total);
    Matching *matching =
        screening->matches_means ? matching_new(&screening->generator->variables->training) : NULL;
    const KnnIndex *real_rows =
        screening->drop_closest > 0 ? index_real_rows(screening, release) : NULL;
    size_t most_matched = SMOTE_MIN(MOST_MATCHED, MOST_MATCHED_IN_ALL / table->class_count);

    Quota quota = {.places = places};
    for (size_t i = 0; i < table->class_count && quota.wanted == 0; i++) {
        quota = (Quota){.tally.class_id = (ClassId)i,
                        .wanted = targets[i],
                        .places = quota.places,
                        .matching = targets[i] <= most_matched ? matching : NULL};
        while (quota.wanted > 0 && !is_hopeless(&quota)) {
            SmoteMark mark = smote_mark(job);
            Inspection inspection = inspect_batch(screening, real_rows, release, &quota);
            keep_passed(&inspection, &quota, release);
            smote_release(job, mark);
            smote_phase(job, "drawing rows", (int64_t)total);
            smote_advance(job, quota.places - places);
        }
    }
    smote_release(job, start);
    return quota.wanted > 0 ? quota.tally : (Shortage){.class_id = NO_CLASS};
}

Shortage screen_candidates(const Screening *screening, const size_t *targets, Candidates *release)
{
    const Rules *const *rules = screening->rules->by_leeway;
    release->rules = rules[LEEWAY_NONE];
    Shortage shortage = fill_release(screening, targets, release);
    for (size_t leeway = 1; leeway < LEEWAY_COUNT && shortage.class_id != NO_CLASS; leeway++) {
        if (rules[leeway]->count < release->rules->count) {
            release->rules = rules[leeway];
            shortage = fill_release(screening, targets, release);
        }
    }
    return shortage;
}
