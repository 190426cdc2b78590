#include "synthesis/screening.h"

#include "support/random.h"
#include "support/sort.h"

enum {
    CANDIDATES_PER_ROW = 2,
    LEAST_DRAW = 100, /* so that even a few rows are judged against a fair sample */
    /* A class is given up after this many candidates, if fewer than one in a hundred passed. */
    PATIENCE = 4000,
    HOPELESS_ODDS = 100,
    LEAST_WAVE_BYTES = 32 << 20,
};

/* In place of a distance. */
static const double SHARED_BY_A_CROWD = -1, DROPPED = -2;

/* One class's progress. */
typedef struct Quota {
    size_t wanted, kept;
    uint64_t *numbers; /* of those kept */
    uint64_t drawn;    /* before this round */
    size_t drawing;
} Quota;

/* The candidates of all classes are measured together, so that the search is prepared once. */
typedef struct Round {
    size_t count;
    ClassId *classes;
    uint64_t *numbers;
    double *distances;
    bool *gaps; /* whether a candidate lacks a number */
} Round;

static Round part_of(const Round *round, size_t first, size_t count)
{
    return (Round){count, round->classes + first, round->numbers + first, round->distances + first,
                   round->gaps + first};
}

static const Table *table_of(const Screening *screening)
{
    return screening->population->frame->sample->table;
}

static size_t next_draw(const Quota *quota)
{
    if (quota->kept == quota->wanted)
        return 0;
    double per_row = quota->drawn ? (double)quota->drawn / ((double)quota->kept + 1) : 1;
    double needed = CANDIDATES_PER_ROW * per_row * (double)(quota->wanted - quota->kept);
    double most = (double)SMOTE_MAX(CANDIDATES_PER_ROW * quota->wanted, PATIENCE);
    return (size_t)fmax(fmin(needed, most), LEAST_DRAW);
}

static Round plan_round(const Table *table, Quota *quotas)
{
    Round round = {0};
    for (size_t i = 0; i < table->class_count; i++)
        round.count += quotas[i].drawing = next_draw(&quotas[i]);
    round.classes = SMOTE_NEW(table->job, ClassId, round.count);
    round.numbers = SMOTE_NEW(table->job, uint64_t, round.count);
    round.distances = SMOTE_NEW(table->job, double, round.count);
    round.gaps = SMOTE_NEW(table->job, bool, round.count);
    for (size_t i = 0, place = 0; i < table->class_count; i++) {
        for (size_t j = 0; j < quotas[i].drawing; j++, place++) {
            smote_check_step(table->job, place);
            round.classes[place] = (ClassId)i;
            round.numbers[place] = quotas[i].drawn + j;
        }
    }
    return round;
}

/* The rows are made in full and read back, so what is measured is what would be released. */
static Frame *load_candidates(const Screening *screening, const Round *wave)
{
    const Table *table = table_of(screening);
    Sample *sample = sample_new(table);
    sample_drop_all(sample);
    sample_add(sample,
               generator_batch(screening->generator, wave->classes, wave->numbers, wave->count));
    smote_phase(table->job, "drawing candidates", 0);
    return frame_derive(screening->population->frame, sample);
}

static bool lacks_a_number(const Frame *frame, size_t point)
{
    size_t width = frame->sample->table->numbers;
    for (size_t i = 0; i < width; i++)
        if (isnan(frame->numbers[point * width + i]))
            return true;
    return false;
}

static void measure_wave(const Screening *screening, const Round *wave)
{
    const Population *population = screening->population;
    SmoteJob *job = table_of(screening)->job;
    SmoteMark mark = smote_mark(job);
    Frame *frame = load_candidates(screening, wave);
    uint32_t *copies = SMOTE_NEW(job, uint32_t, wave->count);
    for (size_t point = 0; point < wave->count; point++) {
        smote_check_step(job, point);
        wave->gaps[point] = lacks_a_number(frame, point);
        copies[point] = population_copies(population, frame, point);
    }
    Points queries = population_place(population, frame);

    uint32_t *doubtful = SMOTE_NEW(job, uint32_t, wave->count);
    size_t count = 0;
    for (size_t point = 0; point < wave->count; point++) {
        smote_check_step(job, point);
        if (copies[point] == 0)
            copies[point] = tally_count(&screening->masked_rows, point_hash(frame, point));
        wave->distances[point] = copies[point] >= CROWD ? SHARED_BY_A_CROWD : DROPPED;
        if (copies[point] == 0)
            doubtful[count++] = (uint32_t)point;
    }
    queries.rows = doubtful;
    queries.count = count;
    const Neighbor *nearest = population_nearest(population, &screening->avoided, &queries);
    for (size_t i = 0; i < count; i++)
        wave->distances[doubtful[i]] =
            nearest[i].distance <= COPY_DISTANCE ? DROPPED : nearest[i].distance;
    smote_release(job, mark);
}

/* In waves, so that a release far larger than its source is never in memory at once. */
static void measure(const Screening *screening, const Round *round)
{
    const Table *table = table_of(screening);
    size_t row_bytes = (table->numbers + table->categories + 1) * sizeof(double);
    size_t most = SMOTE_MAX(LEAST_WAVE_BYTES / row_bytes, screening->avoided.count);
    most = SMOTE_MIN(most, MAX_ROWS_MADE);
    for (size_t first = 0; first < round->count; first += most) {
        Round wave = part_of(round, first, SMOTE_MIN(most, round->count - first));
        measure_wave(screening, &wave);
    }
}

/*
 * Rows with gaps are ranked apart. A gap counts as the mean, which draws them together, so they
 * would otherwise take most of the drops and the release would have too few of them.
 */
static void drop_closest(SmoteJob *job, const Round *round, bool gaps, double share)
{
    size_t count = round->count;
    double *distances = round->distances;
    SmoteMark mark = smote_mark(job);
    uint64_t *keys = SMOTE_NEW(job, uint64_t, count);
    uint32_t *places = SMOTE_NEW(job, uint32_t, count);
    size_t measured = 0;
    for (size_t i = 0; i < count; i++) {
        smote_check_step(job, i);
        if (distances[i] < 0 || round->gaps[i] != gaps)
            continue;
        keys[measured] = sort_key_of(distances[i]);
        places[measured++] = (uint32_t)i;
    }
    sort_by_key(job, keys, places, measured);
    size_t dropped = (size_t)rint(share * (double)measured);
    for (size_t i = 0; i < dropped; i++) {
        smote_check_step(job, i);
        distances[places[i]] = DROPPED;
    }
    smote_release(job, mark);
}

/* Keeps a uniform sample of the candidates that passed, or all of them if they are too few. */
static void keep_survivors(SmoteJob *job, Quota *quota, const double *distances, uint64_t stream)
{
    uint32_t *survivors = SMOTE_NEW(job, uint32_t, quota->drawing);
    size_t count = 0;
    for (size_t i = 0; i < quota->drawing; i++) {
        smote_check_step(job, i);
        if (distances[i] != DROPPED)
            survivors[count++] = (uint32_t)i;
    }
    size_t chosen = SMOTE_MIN(count, quota->wanted - quota->kept);
    random_shuffle(job, stream, survivors, count, chosen);
    for (size_t i = 0; i < chosen; i++)
        quota->numbers[quota->kept++] = quota->drawn + survivors[i];
    quota->drawn += quota->drawing;
    smote_free(job, survivors);
}

static void check_hope(const Table *table, ClassId class_id, const Quota *quota)
{
    if (quota->kept < quota->wanted && quota->drawn >= PATIENCE &&
        quota->kept * HOPELESS_ODDS < quota->drawn)
        smote_fail(table->job, SMOTE_BAD_DATA,
                   "class %s cannot be synthesized: only %zu of %zu candidates were far enough "
                   "from every real row" SMOTE_REMEDY
                   "Its rows leave too little room between them, or drop_closest is too high. "
                   "Lower drop_closest, coarsen the columns until %d rows share each combination, "
                   "or give the class 0 rows in counts.",
                   table_quote_class(table, class_id), quota->kept, (size_t)quota->drawn, CROWD);
}

/* Returns false if there was nothing left to draw. */
static bool run_round(const Screening *screening, Quota *quotas)
{
    const Table *table = table_of(screening);
    SmoteMark mark = smote_mark(table->job);
    Round round = plan_round(table, quotas);
    measure(screening, &round);
    for (size_t i = 0, first = 0; i < table->class_count; first += quotas[i++].drawing) {
        Round own = part_of(&round, first, quotas[i].drawing);
        drop_closest(table->job, &own, false, screening->drop_closest);
        drop_closest(table->job, &own, true, screening->drop_closest);
        keep_survivors(table->job, &quotas[i], own.distances,
                       random_draw(screening->stream, table->classes[i].hash));
        check_hope(table, (ClassId)i, &quotas[i]);
    }
    smote_release(table->job, mark);
    return round.count > 0;
}

void screen_candidates(const Screening *screening, const size_t *targets, ClassId *classes,
                       uint64_t *numbers)
{
    const Table *table = table_of(screening);
    Quota *quotas = SMOTE_NEW(table->job, Quota, table->class_count);
    for (size_t i = 0, place = 0; i < table->class_count; i++) {
        quotas[i].wanted = targets[i];
        quotas[i].numbers = numbers + place;
        for (size_t j = 0; j < targets[i]; j++) {
            smote_check_step(table->job, place);
            classes[place++] = (ClassId)i;
        }
    }
    while (run_round(screening, quotas))
        continue;
}
