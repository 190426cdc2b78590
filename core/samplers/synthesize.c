/* Replaces a table by synthetic rows. docs/synthetic.md says what that does and does not hide. */
#include "samplers/sampler.h"
#include "support/random.h"
#include "synthesis/masking.h"
#include "synthesis/screening.h"

struct Options {
    SamplerOptions common;
    int64_t k;
    double size, drop_closest;
    int generator;
    const char *avoid;
};

enum {
    STREAM_CANDIDATES,
    STREAM_SCREENING,
    STREAM_ORDER
};

static void check_neighbors(SmoteJob *job, const Options *options)
{
    if (options->generator == GENERATOR_BLEND && options->k < 2)
        smote_fail(
            job, SMOTE_BAD_ARGUMENT,
            "k cannot be 1 with the generator 'blend', which mixes two neighbours" SMOTE_REMEDY
            "k must be at least 2.");
}

/* Sets each class's rows in the release, and returns their sum. */
static size_t plan_release(const Sample *sample, const Options *options, size_t *targets)
{
    const Table *table = sample->table;
    const size_t *sizes = sample->class_sizes;
    for (size_t i = 0; i < table->class_count; i++)
        targets[i] = (size_t)round(options->size * (double)sizes[i]);
    if (options->common.balance.counts)
        targets_from_counts(table, options->common.balance.counts, targets);
    else
        require_several_classes(table, sizes, true);

    double total = 0;
    for (size_t i = 0; i < table->class_count; i++) {
        if (targets[i] > 0 && sizes[i] < CROWD)
            smote_fail(table->job, SMOTE_BAD_DATA,
                       "class %s has %zu row%s, too few to hide anyone in" SMOTE_REMEDY
                       "A class needs %d. Merge it with another in a view, or give it 0 rows in "
                       "counts.",
                       table_quote_class(table, (ClassId)i), sizes[i], sizes[i] == 1 ? "" : "s",
                       CROWD);
        total += (double)targets[i];
    }
    targets_check_rows_made(table->job, total);
    return (size_t)total;
}

/* Rows without a label are parents to none, but they are as real as the others. */
static Sample *unlabelled_rows(const Sample *sample)
{
    const Table *table = sample->table;
    Sample *unlabelled = sample_ignoring_labels(table);
    for (size_t row = 0; row < table->row_count; row++) {
        smote_check_step(table->job, row);
        if (table->row_classes[row] != NO_CLASS || !sample_has(sample, row))
            sample_drop(unlabelled, row);
    }
    return unlabelled;
}

/* A copy of both sets of points, in one pair of matrices. */
static Points join_points(SmoteJob *job, const Metric *metric, const Points *a, const Points *b)
{
    size_t count = a->count + b->count;
    double *numbers = SMOTE_NEW(job, double, count * metric->numbers);
    uint32_t *codes = SMOTE_NEW(job, uint32_t, count * metric->categories);
    uint32_t *rows = SMOTE_NEW(job, uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        smote_check_step(job, i);
        const Points *from = i < a->count ? a : b;
        size_t row = from->rows[i < a->count ? i : i - a->count];
        memcpy(numbers + i * metric->numbers, from->numbers + row * metric->numbers,
               metric->numbers * sizeof *numbers);
        memcpy(codes + i * metric->categories, from->codes + row * metric->categories,
               metric->categories * sizeof *codes);
        rows[i] = (uint32_t)i;
    }
    return (Points){numbers, codes, rows, count};
}

static void avoid_also(Screening *screening, const Sample *others)
{
    const Population *population = screening->population;
    Frame *frame = frame_load_like(population->frame, others);
    Points points = population_place(population, frame);
    if (points.count > 0)
        screening->avoided = join_points(others->table->job, &population->space.metric,
                                         &screening->avoided, &points);
    frame_free_features(frame);
}

static void shuffle(SmoteJob *job, uint64_t stream, ClassId *classes, uint64_t *numbers,
                    size_t count)
{
    for (size_t i = 1; i < count; i++) {
        smote_check_step(job, i);
        size_t other = random_below(random_draw(stream, i), i + 1);
        ClassId class_id = classes[i];
        uint64_t number = numbers[i];
        classes[i] = classes[other];
        numbers[i] = numbers[other];
        classes[other] = class_id;
        numbers[other] = number;
    }
}

static Batch *make_release(const Sample *sample, const size_t *targets, size_t total,
                           const Options *options)
{
    SmoteJob *job = sample->table->job;
    const Population *population = population_load(sample, options->common.scale);
    const Table *avoided =
        options->avoid ? table_read_like(sample->table, options->avoid, NULL) : NULL;
    /* With the rows mixed in, a guess at the seed is not enough to replay the noise. */
    uint64_t stream = random_draw((uint64_t)options->common.seed, population->fingerprint);
    const Generator *generator =
        generator_new(population, targets, random_draw(stream, STREAM_CANDIDATES),
                      options->generator, (size_t)options->k);
    ClassId *classes = SMOTE_NEW(job, ClassId, total);
    uint64_t *numbers = SMOTE_NEW(job, uint64_t, total);

    SmoteMark mark = smote_mark(job);
    Screening screening = {.population = population,
                           .generator = generator,
                           .avoided = population->everyone,
                           .masked_rows = masked_rows(population),
                           .drop_closest = options->drop_closest,
                           .stream = random_draw(stream, STREAM_SCREENING)};
    avoid_also(&screening, unlabelled_rows(sample));
    if (avoided)
        avoid_also(&screening, sample_ignoring_labels(avoided));
    Points *real = &screening.avoided;
    real->codes = masked_codes(population, real->codes, real->count);
    screen_candidates(&screening, targets, classes, numbers);
    smote_release(job, mark);

    shuffle(job, random_draw(stream, STREAM_ORDER), classes, numbers, total);
    return generator_batch(generator, classes, numbers, total);
}

static void synthesize(Sample *sample, const Options *options)
{
    const Table *table = sample->table;
    check_neighbors(table->job, options);
    size_t *targets = SMOTE_NEW(table->job, size_t, table->class_count);
    size_t total = plan_release(sample, options, targets);
    Batch *release = total > 0 ? make_release(sample, targets, total, options) : NULL;
    sample_drop_all(sample);
    if (release)
        sample_add(sample, release);
}

const SmoteFunction SYNTHESIZE_FUNCTION = {
    .name = "synthesize",
    .summary = "Synthetic rows only, to stand in for the table",
    PARAMETERS(
        SOURCE_AND_LABEL, TAKES_NEIGHBORS(k, 10),
        PARAMETER(size, REAL, .default_text = "1", .least_excluded = true, .most = MAX_ROWS_MADE),
        PARAMETER(generator, CHOICE, .default_text = "blend", CHOICES("blend", "smote")),
        PARAMETER(drop_closest, REAL, .default_text = "0.1", .most = 1, .most_excluded = true),
        PARAMETER(avoid, TEXT), PARAMETER_IN(common, seed, SEED), COUNTS, SCALE, ROLES_AND_FILTER),
    SAMPLER(synthesize),
};
