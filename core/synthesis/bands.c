#include "synthesis/bands.h"

#include "support/random.h"
#include "support/sort.h"

enum {
    FEW_VALUES = 12, /* in a column of no more, every value that a crowd has is special */
    /* Otherwise it must be a heap: a twentieth of the rows, and thrice as many as its neighbours.
     */
    HEAP_SHARE = 20,
    HEAP_HEIGHT = 3,
    /* A gap is this many times as wide as the five values on either side of it. */
    GAP_WIDTH = 4,
};

/* The training rows that have the number, in runs of equal values. */
typedef struct ValueRuns {
    uint32_t *positions, *rows;
    uint32_t *starts; /* one for each run, and then the end */
    double *values;
    size_t count;
} ValueRuns;

static ValueRuns sort_into_runs(const Training *training, size_t feature)
{
    SmoteJob *job = training->population->table->job;
    uint64_t *keys = SMOTE_NEW(job, uint64_t, training->count);
    ValueRuns runs = {.positions = SMOTE_NEW(job, uint32_t, training->count),
                      .rows = SMOTE_NEW(job, uint32_t, training->count),
                      .starts = SMOTE_NEW(job, uint32_t, training->count + 1),
                      .values = SMOTE_NEW(job, double, training->count)};
    uint32_t present = 0;
    for (uint32_t i = 0; i < training->count; i++) {
        smote_check_step(job, i);
        double number = training_features(training, i).numbers[feature];
        keys[present] = sort_key_of(number);
        runs.positions[present] = i;
        present += !isnan(number);
    }
    sort_by_key(job, keys, runs.positions, present);
    for (uint32_t i = 0; i < present; i++) {
        smote_check_step(job, i);
        runs.rows[i] = training->rows[runs.positions[i]];
        if (i == 0 || keys[i] != keys[i - 1])
            runs.values[runs.count++] =
                training_features(training, runs.positions[i]).numbers[feature];
        runs.starts[runs.count] = i + 1;
    }
    return runs;
}

static size_t run_size(const ValueRuns *runs, size_t run)
{
    return run < runs->count ? runs->starts[run + 1] - runs->starts[run] : 0;
}

static bool is_special(const People *people, const ValueRuns *runs, size_t run)
{
    size_t size = run_size(runs, run);
    size_t beside = SMOTE_MAX(run > 0 ? run_size(runs, run - 1) : 0, run_size(runs, run + 1));
    bool is_heap = size * HEAP_SHARE >= runs->starts[runs->count] && size >= HEAP_HEIGHT * beside;
    return (runs->count <= FEW_VALUES || is_heap) &&
           is_crowd(people, runs->rows + runs->starts[run], size);
}

/* Marks the special values, and leaves only the others in `runs`. */
static void take_special_values(const People *people, ValueRuns *runs, uint64_t *marks)
{
    bool *special = SMOTE_NEW(people->job, bool, runs->count);
    for (size_t run = 0; run < runs->count; run++)
        special[run] = is_special(people, runs, run);
    size_t count = 0;
    for (uint32_t run = 0, from = 0, to = 0; run < runs->count; run++) {
        for (uint32_t end = runs->starts[run + 1]; from < end; from++) {
            if (special[run]) {
                marks[runs->positions[from]] = random_draw(0, sort_key_of(runs->values[run]));
            } else {
                runs->positions[to] = runs->positions[from];
                runs->rows[to++] = runs->rows[from];
            }
        }
        if (!special[run]) {
            runs->values[count++] = runs->values[run];
            runs->starts[count] = to;
        }
    }
    runs->count = count;
}

/* Whether the band that starts at run `first` ends before `run`. Each band must be a crowd. */
static bool is_after_gap(const People *people, const ValueRuns *runs, size_t first, size_t run)
{
    const double *values = runs->values;
    const uint32_t *starts = runs->starts;
    size_t last = runs->count - 1;
    double gap = values[run] - values[run - 1];
    double below = values[run - 1] - values[run - SMOTE_MIN(run - first, CROWD)];
    double above = values[SMOTE_MIN(run + CROWD - 1, last)] - values[run];
    return gap / GAP_WIDTH > fmax(below, above) &&
           gap > (values[last] - values[0]) / (MOST_BANDS - 1) &&
           is_crowd(people, runs->rows + starts[first], starts[run] - starts[first]) &&
           is_crowd(people, runs->rows + starts[run], starts[last + 1] - starts[run]);
}

size_t bands_mark(const Training *training, size_t feature, uint64_t *marks)
{
    const People *people = &training->population->people;
    SmoteMark mark = smote_mark(people->job);
    ValueRuns runs = sort_into_runs(training, feature);
    size_t distinct = runs.count;
    take_special_values(people, &runs, marks);
    for (size_t run = 0, first = 0, band = 0; run < runs.count; run++) {
        smote_check_step(people->job, run);
        if (run > 0 && is_after_gap(people, &runs, first, run)) {
            first = run;
            band++;
        }
        for (size_t i = runs.starts[run]; i < runs.starts[run + 1]; i++)
            marks[runs.positions[i]] = band;
    }
    smote_release(people->job, mark);
    return distinct;
}
