/*
 * Groups of rows come up in random order, and each joins the test side if that brings its classes
 * closer to their shares. Without group_by each row is a group, and the shares are met exactly.
 */
#include "sample/groups.h"
#include "sample/shuffle.h"
#include "samplers/sampler.h"
#include "support/random.h"
#include "support/sort.h"

struct Options {
    SamplerOptions common;
    int part;
    double test_size;
    const char *group_by;
};

enum {
    PART_TRAIN,
    PART_TEST
};

/* A class, or the rows with no label. */
typedef struct Stratum {
    size_t rows;
    double still_wanted; /* on the test side; negative once it has too many */
    size_t in_group;
} Stratum;

static Stratum *stratum_of(Stratum *strata, const Sample *sample, size_t row)
{
    return &strata[SMOTE_MIN(sample_class(sample, row), sample->table->class_count)];
}

static Stratum *measure_strata(const Sample *sample, size_t count, double test_size)
{
    const Table *table = sample->table;
    Stratum *strata = SMOTE_NEW(table->job, Stratum, table->class_count + 1);
    Stratum *unlabelled = &strata[table->class_count];
    unlabelled->rows = count;
    for (Stratum *stratum = strata; stratum <= unlabelled; stratum++) {
        if (stratum < unlabelled) {
            stratum->rows = sample->class_sizes[stratum - strata];
            unlabelled->rows -= stratum->rows;
        }
        double size = (double)stratum->rows, wanted = round(size * test_size);
        /* A class belongs on both sides; a lone row is more use for training. */
        stratum->still_wanted = stratum < unlabelled ? fmin(fmax(wanted, 1), size - 1) : wanted;
    }
    return strata;
}

/* Brings each group's rows together, and returns a key for each place; equal within a group. */
static uint64_t *gather_groups(const Sample *sample, const Options *options, uint32_t *rows,
                               size_t count)
{
    const Table *table = sample->table;
    SmoteJob *job = table->job;
    size_t column = table_find_column(table, options->group_by, "group_by");
    uint64_t seed = (uint64_t)options->common.seed;
    uint64_t *groups = group_hashes(sample, column);
    /* A missing value equals no other, so such a row is a group of its own. */
    uint64_t *keys = SMOTE_NEW(job, uint64_t, count);
    for (size_t i = 0; i < count; i++) {
        smote_check_step(job, i);
        keys[i] = random_draw(seed, groups[rows[i]] ? groups[rows[i]] : i);
    }
    smote_free(job, groups);
    sort_by_key(job, keys, rows, count);
    return keys;
}

/* Weighs the squared misses, each against the size of its stratum. */
static bool improves_test_side(Stratum *strata, const Sample *sample, const uint32_t *group,
                               size_t size)
{
    for (size_t i = 0; i < size; i++)
        stratum_of(strata, sample, group[i])->in_group++;
    double gain = 0;
    for (size_t i = 0; i < size; i++) {
        Stratum *stratum = stratum_of(strata, sample, group[i]);
        double added = (double)stratum->in_group;
        gain += added * (2 * stratum->still_wanted - added) / (double)stratum->rows;
        stratum->in_group = 0;
    }
    return gain > 0;
}

static void stratified_split(Sample *sample, const Options *options)
{
    SmoteJob *job = sample->table->job;
    size_t count, test_rows = 0;
    uint32_t *rows = sample_shuffled(sample, options->common.seed, &count);
    const uint64_t *groups = options->group_by ? gather_groups(sample, options, rows, count) : NULL;
    Stratum *strata = measure_strata(sample, count, options->test_size);

    for (size_t start = 0, end; start < count; start = end) {
        for (end = start + 1; groups && end < count && groups[end] == groups[start];)
            end++;
        bool test = improves_test_side(strata, sample, rows + start, end - start);
        for (size_t i = start; i < end; i++) {
            smote_check_step(job, i);
            stratum_of(strata, sample, rows[i])->still_wanted -= test;
            test_rows += test;
            if (test != (options->part == PART_TEST))
                sample_drop(sample, rows[i]);
        }
    }
    if (groups && count > 0 && (test_rows == 0 || test_rows == count))
        smote_fail(
            job, SMOTE_BAD_DATA,
            "the groups of column %s are too large to split at a test_size of %g" SMOTE_REMEDY
            "Group by a finer column, or choose a test_size nearer 0.5.",
            smote_quote(job, options->group_by, strlen(options->group_by)), options->test_size);
}

const SmoteFunction STRATIFIED_SPLIT_FUNCTION = {
    .name = "stratified_split",
    .summary = "One side of a split that keeps the classes' shares",
    PARAMETERS(SOURCE_AND_LABEL,
               PARAMETER(part, CHOICE, .default_text = "train", CHOICES("train", "test")),
               PARAMETER(test_size, REAL, .default_text = "0.3", .least_excluded = true, .most = 1,
                         .most_excluded = true),
               PARAMETER(group_by, TEXT), RANDOM_SEED, ROLES_AND_FILTER),
    SAMPLER(stratified_split),
};
