#include "evaluation/folds.h"

#include "evaluation/model_table.h"
#include "profile/targets.h"

enum {
    /* A trial needs about so many times the memory of its table's features. */
    TRIAL_MEMORY_FACTOR = 8,
    HISTOGRAM_BYTES = 1 << 18, /* and so much more for each feature */
    MOST_TRIALS_AT_ONCE = 10
};

static bool is_in_time(const Folds *folds)
{
    return folds->dealer.order_column != NO_COLUMN;
}

static bool trains_for(const Folds *folds, size_t part, size_t test_part)
{
    return is_in_time(folds) ? part < test_part : part != test_part && part != NO_PART;
}

static Sample *rows_of(const Folds *folds, size_t trial, bool training)
{
    Sample *sample = sample_new(folds->table);
    for (size_t row = 0, tested = folds->scored[trial]; row < sample->row_count; row++) {
        smote_check_step(folds->table->job, row);
        if (training ? !trains_for(folds, folds->parts[row], tested) : folds->parts[row] != tested)
            sample_drop(sample, row);
    }
    return sample;
}

/* Learns what does not depend on the number of folds. */
static Folds folds_new(const Sample *sample, const DealOptions *deal, const Model *model,
                       int64_t seed)
{
    check_class_count(sample->table, sample->table->class_count);
    Folds folds = {
        .table = sample->table, .model = model, .dealer = dealer_new(sample, deal, seed)};
    const Table *model_table = table_for_models(sample, folds.dealer.group_column);
    require_examples(model_table);
    folds.whole = frame_load(sample_with_roles(sample, model_table), NULL);
    return folds;
}

static Sample *labelled_rows(const Sample *sample)
{
    Sample *labelled = sample_new(sample->table);
    for (size_t row = 0; row < labelled->row_count; row++)
        if (!sample_has(sample, row) || sample_class(sample, row) == NO_CLASS)
            sample_drop(labelled, row);
    return labelled;
}

/* Each side needs two classes. The earliest rows need enough of the rare one to interpolate. */
static bool can_be_scored(const Folds *folds, const size_t *sizes, size_t part_count, size_t tested)
{
    size_t test_classes = 0, train_classes = 0, least_training = is_in_time(folds) ? 2 : 1;
    for (size_t c = 0; c < folds->table->class_count; c++) {
        size_t training = 0, testing = sizes[c * part_count + tested];
        for (size_t part = 0; part < part_count; part++)
            training += trains_for(folds, part, tested) ? sizes[c * part_count + part] : 0;
        if (c == folds->needed_class && (testing == 0 || training < least_training))
            return false;
        test_classes += testing > 0;
        train_classes += training > 0;
    }
    return test_classes > 1 && train_classes > 1;
}

static void deal(Folds *folds, const Sample *sample, size_t fold_count)
{
    folds->parts = deal_folds(&folds->dealer, sample, fold_count);
    folds->wanted_count = fold_count;
    size_t part_count = fold_count + is_in_time(folds);
    size_t *sizes = SMOTE_NEW(folds->table->job, size_t, folds->table->class_count * part_count);
    for (size_t row = 0; row < sample->row_count; row++)
        if (folds->parts[row] != NO_PART)
            sizes[sample_class(sample, row) * part_count + folds->parts[row]]++;
    folds->count = 0;
    for (size_t part = 0; part < part_count; part++)
        if (can_be_scored(folds, sizes, part_count, part))
            folds->scored[folds->count++] = (uint8_t)part;
}

static void check_class_sizes(const Table *table, const size_t *sizes, size_t folds)
{
    require_several_classes(table, sizes, false);
    ClassId smallest = smallest_class(table, sizes);
    if (sizes[smallest] < folds)
        smote_fail(table->job, SMOTE_BAD_DATA,
                   "class %s has %zu row%s, too few for %zu folds" SMOTE_REMEDY
                   "Each fold needs a row of each class. Lower folds, or leave the class out with "
                   "filter.",
                   table_quote_class(table, smallest), sizes[smallest],
                   sizes[smallest] == 1 ? "" : "s", folds);
}

static _Noreturn void refuse_folds(const Folds *folds)
{
    const Table *table = folds->table;
    SmoteJob *job = table->job;
    const char *lacking = folds->needed_class == NO_CLASS
                              ? "several classes"
                              : smote_format(job, "class %s and another",
                                             table_quote_class(table, folds->needed_class));
    if (is_in_time(folds))
        smote_fail(
            job, SMOTE_BAD_DATA,
            "in order of %s, no period has rows of %s both within it and before it" SMOTE_REMEDY
            "Lower folds, or leave out order_by.",
            table_quote_column(table, folds->dealer.order_column), lacking);
    if (folds->dealer.group_column != NO_COLUMN)
        smote_fail(
            job, SMOTE_BAD_DATA,
            "grouped by %s, no fold has rows of %s both within it and outside it" SMOTE_REMEDY
            "A class must be in several groups. Group by a finer column, or by none with "
            "group_by ''.",
            table_quote_column(table, folds->dealer.group_column), lacking);
    smote_fail(job, SMOTE_BAD_DATA,
               "no fold has rows of %s both within it and outside it" SMOTE_REMEDY
               "A class's rows are all copies of one. Add rows of it, or leave it out with filter.",
               lacking);
}

Folds folds_deal(const Table *table, size_t fold_count, const DealOptions *deal_options,
                 const TrialOptions *options)
{
    refuse_oversampled(table, "cross-validated");
    if (table->class_count == 0)
        require_examples(table);
    ClassId positive = positive_class(table, options);
    const Sample *labelled = labelled_rows(sample_new(table));
    check_class_sizes(table, labelled->class_sizes, fold_count);
    Folds folds = folds_new(labelled, deal_options, MODELS[options->model], options->seed);
    folds.needed_class = measures_one_class(options, table->class_count) ? positive : NO_CLASS;
    deal(&folds, labelled, fold_count);
    if (folds.count == 0)
        refuse_folds(&folds);
    return folds;
}

Folds folds_within(const Folds *folds, size_t trial, size_t fold_count)
{
    Folds inner = *folds;
    deal(&inner, rows_of(folds, trial, true), fold_count);
    return inner;
}

const char *folds_describe(const Folds *folds)
{
    const Dealer *dealer = &folds->dealer;
    const Column *columns = folds->table->columns;
    SmoteText text = smote_text(folds->table->job);
    if (folds->count < folds->wanted_count)
        smote_append_format(&text, "%zu of ", folds->count);
    smote_append_format(&text, "%zu folds", folds->wanted_count);
    if (dealer->order_column != NO_COLUMN)
        smote_append_format(&text, ", ordered by %s", columns[dealer->order_column].declared->name);
    else if (dealer->group_column != NO_COLUMN)
        smote_append_format(&text, ", grouped by %s", columns[dealer->group_column].declared->name);
    else if (dealer->bundles)
        smote_append(&text, ", copies kept together");
    return text.bytes;
}

/* Where a trial's results go. */
typedef struct TrialSpace {
    double *scores;
    uint32_t *truth, *rows;
} TrialSpace;

static Exercise prepare_trial(const Folds *folds, size_t number, const Treatment *treatment,
                              Trial *trial, const TrialSpace *space)
{
    const Table *model_table = folds->whole->sample->table;
    Sample *sample = rows_of(folds, number, true);
    for (size_t c = 0; c < folds->table->class_count; c++)
        trial->real_rows += sample->class_sizes[c];
    if (treatment->resample)
        treatment->resample(treatment->context, sample);
    Frame *train = frame_derive(folds->whole, sample_with_roles(sample, model_table));
    Frame *test =
        frame_derive(folds->whole, sample_with_roles(rows_of(folds, number, false), model_table));
    for (size_t i = 0; i < test->count; i++) {
        space->truth[i] = test->ordered_classes[i];
        space->rows[i] = (uint32_t)frame_row(test, test->order[i]);
    }
    trial->train_rows = train->count;
    Exercise exercise = exercise_from(train, test, folds->table->class_count);
    exercise.balance_classes = treatment->balance_classes;
    return exercise;
}

/* A model that trains as a task needs several trials to keep the threads busy. */
static size_t trials_at_once(const Folds *folds)
{
    const Table *table = folds->whole->sample->table;
    if (!folds->model->train)
        return 1;
    size_t row_bytes =
        (table->numbers + table->categories + 4 * table->class_count) * sizeof(double);
    size_t bytes = TRIAL_MEMORY_FACTOR * row_bytes * folds->whole->count +
                   HISTOGRAM_BYTES * (table->numbers + table->categories);
    size_t affordable = smote_memory_limit(table->job) / bytes;
    return SMOTE_MAX(1, SMOTE_MIN(affordable, (size_t)MOST_TRIALS_AT_ONCE));
}

Trial *folds_try(const Folds *folds, const Treatment *treatment)
{
    SmoteJob *job = folds->table->job;
    size_t class_count = folds->table->class_count, sizes[NO_PART + 1] = {0};
    for (size_t row = 0; row < folds->table->row_count; row++)
        sizes[folds->parts[row]]++;
    Trial *trials = SMOTE_NEW(job, Trial, folds->count);
    TrialSpace spaces[MAX_FOLDS];
    for (size_t i = 0; i < folds->count; i++) {
        size_t count = sizes[folds->scored[i]];
        spaces[i] = (TrialSpace){SMOTE_NEW(job, double, count *class_count),
                                 SMOTE_NEW(job, uint32_t, count), SMOTE_NEW(job, uint32_t, count)};
        trials[i] = (Trial){.predictions = {spaces[i].scores, spaces[i].truth, count, class_count},
                            .rows = spaces[i].rows};
    }
    for (size_t first = 0, count; first < folds->count; first += count) {
        count = SMOTE_MIN(trials_at_once(folds), folds->count - first);
        SmoteMark mark = smote_mark(job);
        Exercise *exercises = SMOTE_NEW(job, Exercise, count);
        for (size_t i = 0; i < count; i++)
            exercises[i] =
                prepare_trial(folds, first + i, treatment, &trials[first + i], &spaces[first + i]);
        model_run(job, folds->model, exercises, count, folds->dealer.seed);
        for (size_t i = 0; i < count; i++)
            memcpy(spaces[first + i].scores, exercises[i].scores,
                   exercises[i].test.points.count * class_count * sizeof(double));
        smote_release(job, mark);
    }
    return trials;
}

Predictions trials_pool(SmoteJob *job, const Trial *trials, size_t count)
{
    size_t rows = 0, class_count = trials[0].predictions.class_count;
    for (size_t i = 0; i < count; i++)
        rows += trials[i].predictions.count;
    double *scores = SMOTE_NEW(job, double, rows *class_count);
    uint32_t *truth = SMOTE_NEW(job, uint32_t, rows);
    for (size_t i = 0, done = 0; i < count; done += trials[i++].predictions.count) {
        const Predictions *part = &trials[i].predictions;
        memcpy(scores + done * class_count, part->scores,
               part->count * class_count * sizeof *scores);
        memcpy(truth + done, part->truth, part->count * sizeof *truth);
    }
    return (Predictions){scores, truth, rows, class_count};
}

double *out_of_fold_scores(const Sample *sample, const Model *model, size_t fold_count,
                           int64_t seed)
{
    SmoteJob *job = sample->table->job;
    double *scores = SMOTE_NEW(job, double, sample->row_count);
    SmoteMark mark = smote_mark(job);
    const Sample *labelled = labelled_rows(sample);
    Folds folds = folds_new(labelled, &(DealOptions){0}, model, seed);
    folds.parts = deal_folds(&folds.dealer, labelled, fold_count);
    size_t sizes[NO_PART + 1] = {0};
    for (size_t row = 0; row < labelled->row_count; row++)
        sizes[folds.parts[row]]++;
    for (size_t part = 0; part < fold_count; part++)
        if (sizes[part] > 0 && sizes[part] < folds.whole->count)
            folds.scored[folds.count++] = (uint8_t)part;

    const Trial *trials = folds_try(&folds, &(Treatment){0});
    for (const Trial *trial = trials; trial < trials + folds.count; trial++) {
        const Predictions *made = &trial->predictions;
        for (size_t i = 0; i < made->count; i++)
            scores[trial->rows[i]] = made->scores[i * made->class_count + made->truth[i]];
    }
    smote_release(job, mark);
    return scores;
}
