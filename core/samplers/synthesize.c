/* Replaces a table by synthetic rows. docs/synthetic.md says what that does and does not hide. */
#include "sample/partitions.h"
#include "samplers/sampler.h"
#include "support/random.h"
#include "synthesis/screening.h"

struct Options {
    SamplerOptions common;
    int64_t k;
    double size, drop_closest;
    int generator;
    const char *avoid, *group_by;
};

enum {
    GENERATOR_BLEND,
    GENERATOR_SMOTE
};

/* Where drop_closest is not given. */
static const double DROP_CLOSEST[] = {[GENERATOR_BLEND] = 0, [GENERATOR_SMOTE] = 0.1};

enum {
    STREAM_TRAINING,
    STREAM_SCREENING
};

/* Sets each class's rows in the release, and returns their sum. */
static size_t plan_release(const Sample *sample, const Options *options, size_t *targets)
{
    const Table *table = sample->table;
    const char *counts = options->common.balance.counts;
    for (size_t i = 0; i < table->class_count; i++)
        targets[i] = (size_t)round(options->size * (double)sample->class_sizes[i]);
    if (counts && !table_has_classes(table))
        smote_fail(table->job, SMOTE_BAD_ARGUMENT,
                   "counts needs a label column that has classes" SMOTE_REMEDY
                   "Choose the number of rows with size.");
    if (counts)
        targets_from_counts(table, counts, targets);
    else if (table_has_classes(table))
        require_several_classes(table, sample->class_sizes, true);

    double total = 0;
    for (size_t i = 0; i < table->class_count; i++)
        total += (double)targets[i];
    targets_check_rows_made(table->job, total);
    return (size_t)total;
}

/* For messages: `class "b"`, or the table if it has no classes. */
static const char *name_rows(const Table *table, ClassId class_id)
{
    const char *name = table->source->name;
    return table_has_classes(table)
               ? smote_format(table->job, "class %s", table_quote_class(table, class_id))
               : smote_quote(table->job, name, strlen(name));
}

static _Noreturn void refuse_small_class(const Training *training, ClassId class_id)
{
    const Table *table = training->population->table;
    const People *people = &training->population->people;
    const uint32_t *rows = training->rows + training->class_starts[class_id];
    size_t count = training_class_size(training, class_id);
    const char *remedy = table_has_classes(table)
                             ? "Merge the class with another in a view, or give it 0 rows in counts"
                             : "Check the source and filter";
    for (size_t i = 0; count >= CROWD && i < people->identity_count; i++) {
        People alone = {.identities = &people->identities[i], .identity_count = 1};
        if (!is_crowd(&alone, rows, count))
            smote_fail(table->job, SMOTE_BAD_DATA,
                       "%s has fewer than %d groups of %s, too few to hide anyone in" SMOTE_REMEDY
                       "%s. If that column does not tell people apart, name the one that does in "
                       "group_by, or give '' for none.",
                       name_rows(table, class_id), CROWD,
                       table_quote_column(table, alone.identities->column), remedy);
    }
    smote_fail(table->job, SMOTE_BAD_DATA,
               "%s has %zu row%s%s, too few to hide anyone in" SMOTE_REMEDY "It needs %d. %s.",
               name_rows(table, class_id), count, count == 1 ? "" : "s",
               count < table->classes[class_id].rows ? " apart from copies" : "", CROWD, remedy);
}

static void require_crowds(const Training *training, const size_t *targets)
{
    for (size_t i = 0; i < training->population->table->class_count; i++)
        if (targets[i] > 0 &&
            !is_crowd(&training->population->people, training->rows + training->class_starts[i],
                      training_class_size(training, i)))
            refuse_small_class(training, (ClassId)i);
}

static _Noreturn void refuse_shortage(const Table *table, Shortage shortage, double drop_closest)
{
    const char *name = name_rows(table, shortage.class_id);
    if (shortage.broke_rules > shortage.drawn / 2)
        smote_fail(table->job, SMOTE_BAD_DATA,
                   "%s cannot be synthesized: %zu of %zu candidates broke a declared "
                   "constraint" SMOTE_REMEDY
                   "smote_rules lists them. Synthesize a view without a column that others "
                   "determine, and compute it afterwards.",
                   name, shortage.broke_rules, shortage.drawn);
    smote_fail(table->job, SMOTE_BAD_DATA,
               "%s cannot be synthesized: only %zu of %zu candidates were far enough from every "
               "real row" SMOTE_REMEDY
               "Its rows leave too little room between them. %s the columns until %d people share "
               "each combination%s.",
               name, shortage.passed, shortage.drawn,
               drop_closest > 0 ? "Lower drop_closest, or coarsen" : "Coarsen", CROWD,
               table_has_classes(table) ? ", or give the class 0 rows in counts" : "");
}

static Candidates *make_release(const Table *table, const size_t *targets, size_t total,
                                const Options *options)
{
    const Population *population = population_load(table, options->group_by);
    Training training = training_of_all(population);
    require_crowds(&training, targets);
    const Table *avoided =
        options->avoid ? table_read_like(population->table, options->avoid, NULL) : NULL;
    Guard *guard = guard_new(population, avoided ? population_encode(population, avoided) : NULL);
    /* With the rows mixed in, a guess at the seed is not enough to replay the draws. */
    uint64_t stream = random_draw((uint64_t)options->common.seed, guard_fingerprint(guard));
    bool blends = options->generator == GENERATOR_BLEND;
    if (blends)
        training = training_sample(&training, random_draw(stream, STREAM_TRAINING));
    Candidates *release = candidates_new(population, exemplars_find(&training), total);
    const KeptRules *rules = kept_rules_learn(population);

    SmoteMark mark = smote_mark(table->job);
    Screening screening = {.guard = guard,
                           .rules = rules,
                           .profiles = profiles_find(population),
                           .matches_means = blends,
                           .drop_closest = isnan(options->drop_closest)
                                               ? DROP_CLOSEST[options->generator]
                                               : options->drop_closest,
                           .stream = random_draw(stream, STREAM_SCREENING)};
    if (!blends || screening.drop_closest > 0)
        screening.distance = distance_learn(population, options->common.scale);
    const Variables *variables = variables_learn(&training);
    size_t k = (size_t)options->k;
    screening.generator = blends ? chain_new(variables, SMOTE_MAX(k, CROWD))
                                 : between_neighbors_new(variables, screening.distance, targets, k);
    Shortage shortage = screen_candidates(&screening, targets, release);
    if (shortage.class_id != NO_CLASS)
        refuse_shortage(table, shortage, screening.drop_closest);
    smote_release(table->job, mark);
    frame_free_features(population->frame);
    return release;
}

typedef struct Replacement {
    const Options *options;
    bool needs_host; /* to make the new rows */
} Replacement;

static void replace_rows(void *context, Sample *sample)
{
    Replacement *replacement = context;
    const Table *table = sample->table;
    size_t *targets = SMOTE_NEW(table->job, size_t, table->class_count);
    size_t total = plan_release(sample, replacement->options, targets);
    sample_drop_all(sample);
    if (total > 0) {
        Candidates *release = make_release(table, targets, total, replacement->options);
        sample_add(sample, &release->batch);
        replacement->needs_host = release->rules->needs_host;
    }
}

/* The rows that a sample has dropped, such as a test fold, must teach the release nothing. */
static void synthesize(Sample *sample, const Options *options)
{
    Replacement replacement = {.options = options};
    if (sample->dropped_span > 0)
        partitions_change_each(sample, NO_COLUMN, replace_rows, &replacement);
    else
        replace_rows(&replacement, sample);
    sample->needs_host |= replacement.needs_host;
}

const SmoteFunction SYNTHESIZE_FUNCTION = {
    .name = "synthesize",
    .summary = "Synthetic rows only, to stand in for the table",
    PARAMETERS(
        SOURCE, TAKES_OPTIONAL_LABEL(common.read), TAKES_NEIGHBORS(k, 10),
        PARAMETER(size, REAL, .default_text = "1", .least_excluded = true, .most = MAX_ROWS_MADE),
        PARAMETER(generator, CHOICE, .default_text = "blend", CHOICES("blend", "smote")),
        PARAMETER(drop_closest, REAL, .most = 1, .most_excluded = true), PARAMETER(avoid, TEXT),
        PARAMETER_IN(common, seed, SEED), COUNTS, SCALE, ROLES_AND_FILTER,
        PARAMETER(group_by, TEXT)),
    SAMPLER(synthesize),
    .keeps_no_real_row = true,
    .label_may_be_continuous = true,
};
