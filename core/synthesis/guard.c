#include "synthesis/guard.h"

#include <float.h>

#include "support/random.h"

/* In deviations. A row this near to a real one is as good as a copy. */
static const double COPY_DISTANCE = 0.001;

enum {
    /* Rows are filed in a grid, by where they lie along a few axes. */
    AXES = 4,
    CELL_RADII = 32,

    /* Where real rows are as near as that to each other, nearness says nothing of any one of them,
     * and to avoid it would leave holes. So the radius shrinks, and at last only copies count. */
    SHRINKING = 16,
    MOST_SHRINKS = 5,
    TRIAL_ROWS = 1000,
    MOST_NEAR_PERCENT = 10,
    MOST_COMPARISONS = 16, /* for each row tried */
};

#define END_OF_CELL UINT32_MAX

typedef struct Grid {
    double radius; /* 0 if there is no grid */
    HashIndex cells;
    uint32_t *firsts, *nexts; /* by cell and by distinct row: each cell's list of them */
    size_t comparisons;
} Grid;

struct Guard {
    const Population *population;
    const Table *table;
    const Frame *avoided;
    double *weights;  /* for each number, 1 over its deviation */
    double *loadings; /* and its part in its axis */

    HashIndex distinct; /* the masked features of every real row */
    uint32_t *examples; /* a row for each of those */
    HashIndex crowds;   /* the features and class of those that may be copied */
    Grid grid;
    uint64_t fingerprint;
    uint32_t *real_codes, *candidate_codes; /* room to mask a row */
};

static Features masked(const Guard *guard, Features row, uint32_t *codes)
{
    for (size_t i = 0; i < guard->table->categories; i++)
        codes[i] = masked_code(&guard->population->maskings[i], row.codes[i]);
    return (Features){row.numbers, codes};
}

static Features real_row(const Guard *guard, size_t row)
{
    const Frame *frame = guard->population->frame;
    return row < frame->count ? frame_features(frame, row)
                              : frame_features(guard->avoided, row - frame->count);
}

Features guard_masked_row(Guard *guard, size_t row)
{
    return masked(guard, real_row(guard, row), guard->real_codes);
}

size_t guard_row_count(const Guard *guard)
{
    return guard->table->row_count + (guard->avoided ? guard->avoided->count : 0);
}

static uint64_t with_class(const Guard *guard, uint64_t features, ClassId class_id)
{
    return random_draw(features, guard->table->classes[class_id].hash);
}

/* Returns each population row's number among the distinct ones. */
static uint32_t *find_distinct_rows(Guard *guard)
{
    const Table *table = guard->table;
    size_t count = guard_row_count(guard);
    uint32_t *numbers = SMOTE_NEW(table->job, uint32_t, count);
    guard->examples = SMOTE_NEW(table->job, uint32_t, count);
    for (size_t row = 0; row < count; row++) {
        smote_check_step(table->job, row);
        uint64_t hash = features_hash(table, guard_masked_row(guard, row));
        numbers[row] = hash_index_add(table->job, &guard->distinct, hash);
        guard->examples[numbers[row]] = (uint32_t)row;
        if (row < table->row_count && table->row_classes[row] != NO_CLASS)
            guard->fingerprint += with_class(guard, hash, table->row_classes[row]);
    }
    return numbers;
}

/* Rows that masking makes equal are a crowd, unless a few had just those values to begin with. */
static void find_crowds(Guard *guard, const uint32_t *numbers)
{
    const Table *table = guard->table;
    const Population *population = guard->population;
    const People *people = &population->people;
    bool *repeated =
        crowded_values(people, population->rows, numbers, table->row_count, guard->distinct.count);
    uint32_t *rows = SMOTE_NEW(table->job, uint32_t, table->row_count);
    uint64_t *hashes = SMOTE_NEW(table->job, uint64_t, 2 * table->row_count);
    uint64_t *unmasked_hashes = hashes + table->row_count;
    size_t count = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        smote_check_step(table->job, row);
        ClassId class_id = table->row_classes[row];
        if (!repeated[numbers[row]] || class_id == NO_CLASS)
            continue;
        hashes[count] =
            with_class(guard, features_hash(table, guard_masked_row(guard, row)), class_id);
        unmasked_hashes[count] = with_class(
            guard, features_hash(table, frame_features(population->frame, row)), class_id);
        rows[count++] = (uint32_t)row;
    }
    Holders shown = holders_count(people, rows, hashes, count);
    Holders real = holders_count(people, rows, unmasked_hashes, count);
    for (size_t i = 0; i < shown.index.count; i++)
        if (shown.crowded[i] && holders_of(&real, shown.index.hashes[i]) != HELD_BY_FEW)
            hash_index_add(table->job, &guard->crowds, shown.index.hashes[i]);
    smote_free(table->job, hashes);
    smote_free(table->job, rows);
}

/* Each number adds to one axis, so no two rows are further apart on an axis than in all. */
static void choose_axes(Guard *guard)
{
    size_t count = guard->table->numbers;
    double squares[AXES] = {0};
    guard->weights = SMOTE_NEW(guard->table->job, double, count);
    guard->loadings = SMOTE_NEW(guard->table->job, double, count);
    for (size_t i = 0; i < count; i++) {
        double deviation = guard->population->spreads[i].deviation;
        guard->weights[i] = deviation > 0 ? fmin(1 / deviation, DBL_MAX) : 0;
        guard->loadings[i] = 0.5 + random_unit(random_draw(0, i)); /* so that sums seldom tie */
        squares[i % AXES] += guard->loadings[i] * guard->loadings[i];
    }
    for (size_t i = 0; i < count; i++)
        guard->loadings[i] /= sqrt(squares[i % AXES]);
}

/* A row's place in the grid. Rows are near only if their categories and gaps are the same. */
typedef struct Place {
    uint64_t pattern;
    double cell[AXES];
} Place;

/* The cell is not yet rounded down. */
static Place place_of(const Guard *guard, Features row)
{
    const Table *table = guard->table;
    Place place = {.pattern = hash_bytes(gaps_hash(row.numbers, table->numbers), row.codes,
                                         table->categories * sizeof *row.codes)};
    for (size_t i = 0; i < table->numbers; i++)
        if (!isnan(row.numbers[i]))
            place.cell[i % AXES] += (row.numbers[i] - guard->population->spreads[i].mean) *
                                    guard->weights[i] * guard->loadings[i];
    /* An axis that nothing moves along then lies in the middle of a cell. */
    for (size_t axis = 0; axis < AXES; axis++)
        place.cell[axis] = place.cell[axis] / (CELL_RADII * guard->grid.radius) + 0.5;
    return place;
}

static uint64_t cell_hash(Place place)
{
    for (size_t axis = 0; axis < AXES; axis++)
        place.cell[axis] = floor(place.cell[axis]) + 0.0;
    return hash_bytes(0, &place, sizeof place);
}

static bool is_within_radius(const Guard *guard, const double *a, const double *b)
{
    double squares = 0, most = guard->grid.radius * guard->grid.radius;
    for (size_t i = 0; i < guard->table->numbers && squares <= most; i++) {
        double gap = isnan(a[i]) ? 0 : (a[i] - b[i]) * guard->weights[i];
        squares += gap * gap;
    }
    return squares <= most;
}

/* Counts the distinct rows within the radius, in the place's cell and in any beside it from `axis`
 * on that the radius reaches into. */
static size_t count_near(Guard *guard, const double *numbers, Place place, size_t axis)
{
    size_t near = 0;
    for (; axis < AXES; axis++) {
        double inside = (place.cell[axis] - floor(place.cell[axis])) * CELL_RADII;
        if (inside <= 1 || inside >= CELL_RADII - 1) {
            Place beside = place;
            beside.cell[axis] += inside <= 1 ? -1 : 1;
            near += count_near(guard, numbers, beside, axis + 1);
        }
    }
    Grid *grid = &guard->grid;
    uint32_t cell = hash_index_find(&grid->cells, cell_hash(place));
    for (uint32_t other = cell == HASH_ABSENT ? END_OF_CELL : grid->firsts[cell];
         other != END_OF_CELL; other = grid->nexts[other], grid->comparisons++)
        near += is_within_radius(guard, numbers, real_row(guard, guard->examples[other]).numbers);
    return near;
}

static void fill_grid(Guard *guard)
{
    SmoteJob *job = guard->table->job;
    Grid *grid = &guard->grid;
    hash_index_clear(job, &grid->cells);
    for (uint32_t i = 0; i < guard->distinct.count; i++) {
        smote_check_step(job, i);
        size_t cells = grid->cells.count;
        Place place = place_of(guard, guard_masked_row(guard, guard->examples[i]));
        uint32_t cell = hash_index_add(job, &grid->cells, cell_hash(place));
        grid->nexts[i] = cell == cells ? END_OF_CELL : grid->firsts[cell];
        grid->firsts[cell] = i;
    }
}

/* Tries the grid on some of the real rows themselves. */
static bool grid_is_sparse(Guard *guard)
{
    const Frame *frame = guard->population->frame;
    size_t trials = SMOTE_MIN(frame->count, TRIAL_ROWS), near = 0;
    size_t most_comparisons = trials * MOST_COMPARISONS;
    guard->grid.comparisons = 0;
    for (size_t i = 0; i < trials && guard->grid.comparisons <= most_comparisons; i++) {
        Features row = guard_masked_row(guard, frame->order[i * frame->count / trials]);
        near += count_near(guard, row.numbers, place_of(guard, row), 0) > 1;
    }
    return guard->grid.comparisons <= most_comparisons && near * 100 <= trials * MOST_NEAR_PERCENT;
}

static void make_grid(Guard *guard)
{
    Grid *grid = &guard->grid;
    grid->firsts = SMOTE_NEW(guard->table->job, uint32_t, guard->distinct.count);
    grid->nexts = SMOTE_NEW(guard->table->job, uint32_t, guard->distinct.count);
    grid->radius = COPY_DISTANCE;
    for (int shrinks = 0; shrinks <= MOST_SHRINKS; shrinks++) {
        fill_grid(guard);
        if (grid_is_sparse(guard))
            return;
        grid->radius /= SHRINKING;
    }
    grid->radius = 0;
}

Guard *guard_new(const Population *population, const Frame *avoided)
{
    const Table *table = population->table;
    SmoteJob *job = table->job;
    smote_phase(job, "indexing the real rows", 0);
    Guard *guard = SMOTE_NEW(job, Guard, 1);
    *guard = (Guard){.population = population,
                     .table = table,
                     .avoided = avoided,
                     .real_codes = SMOTE_NEW(job, uint32_t, table->categories),
                     .candidate_codes = SMOTE_NEW(job, uint32_t, table->categories)};
    uint32_t *numbers = find_distinct_rows(guard);
    find_crowds(guard, numbers);
    smote_free(job, numbers);
    choose_axes(guard);
    if (table->numbers > 0)
        make_grid(guard);
    return guard;
}

Likeness guard_judge(Guard *guard, Features candidate, ClassId class_id)
{
    Features row = masked(guard, candidate, guard->candidate_codes);
    uint64_t hash = features_hash(guard->table, row);
    if (hash_index_find(&guard->crowds, with_class(guard, hash, class_id)) != HASH_ABSENT)
        return LIKE_A_CROWD;
    /* The grid holds every real row, so with one there is no need to look for an equal. */
    bool is_like = guard->grid.radius > 0 ? count_near(guard, row.numbers, place_of(guard, row), 0)
                                          : hash_index_find(&guard->distinct, hash) != HASH_ABSENT;
    return is_like ? LIKE_SOMEONE : LIKE_NO_ONE;
}

uint64_t guard_fingerprint(const Guard *guard)
{
    return guard->fingerprint;
}
