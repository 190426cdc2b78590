/*
 * The condensed nearest neighbour rule: Hart (1968). Rows start out removed, and one at a time
 * those that the kept rows classify wrongly are kept too.
 */
#include "samplers/cleaning.h"

struct Options {
    SamplerOptions common;
    int classes;
};

enum {
    /* The index answers for a run of rows at once. Rows kept during the run are then measured one
     * by one, so a run is as long as keeps about this many. */
    KEPT_IN_RUN = 128,
    TYPICAL_PASSES = 4
};

typedef struct Condensing {
    const Cleaning *cleaning;
    const KnnIndex *index;
    uint32_t *order; /* in which rows are judged */
    size_t count;
    Queries run;
    uint32_t *kept_in_run;
} Condensing;

static bool is_nearer(Neighbor a, Neighbor b)
{
    return a.distance < b.distance || (a.distance == b.distance && a.position < b.position);
}

/* Goes through the run until it ends or has kept its share. Returns how many rows it kept, and
 * sets `judged`. */
static size_t condense_run(const Condensing *condensing, size_t *judged)
{
    const Cleaning *cleaning = condensing->cleaning;
    const Points *everyone = &cleaning->everyone;
    Neighbor *nearest =
        cleaning_nearest(cleaning, condensing->index, &condensing->run, cleaning->removed);
    size_t kept = 0, query = 0;
    for (; query < condensing->run.points.count && kept < 2 * (size_t)KEPT_IN_RUN; query++) {
        smote_check_step(cleaning->job, query * 32);
        uint32_t position = condensing->run.positions[query];
        Neighbor best = nearest[query];
        for (size_t i = 0; i < kept; i++) {
            uint32_t other = condensing->kept_in_run[i];
            Neighbor rival = {knn_distance(&cleaning->metric, everyone, position, everyone, other),
                              other};
            best = is_nearer(rival, best) ? rival : best;
        }
        if (cleaning->classes[best.position] != cleaning->classes[position]) {
            cleaning->removed[position] = false;
            condensing->kept_in_run[kept++] = position;
        }
    }
    smote_free(cleaning->job, nearest);
    *judged = query;
    return kept;
}

/* Returns whether it kept any row. */
static bool condense_pass(Condensing *condensing, size_t *run_length)
{
    const Cleaning *cleaning = condensing->cleaning;
    Queries *run = &condensing->run;
    size_t total_kept = 0, count = condensing->count;
    for (size_t next = 0; next < count;) {
        run->points.count = 0;
        size_t end = next, judged;
        for (; end < count && run->points.count < *run_length; end++)
            if (cleaning->removed[condensing->order[end]])
                queries_add(run, cleaning, condensing->order[end]);
        size_t kept = condense_run(condensing, &judged);
        while (judged < run->points.count && condensing->order[--end] != run->positions[judged])
            continue;
        next = end;
        total_kept += kept;
        *run_length = kept > KEPT_IN_RUN ? judged / 2 + 1 : SMOTE_MIN(*run_length * 5 / 4, count);
    }
    return total_kept > 0;
}

/* By position: whether a row repeats an earlier one of its class. Equal rows lie side by side. */
static bool *find_repeats(const Cleaning *cleaning)
{
    const Points *everyone = &cleaning->everyone;
    bool *repeats = SMOTE_NEW(cleaning->job, bool, everyone->count);
    size_t *last_spots = SMOTE_NEW(cleaning->job, size_t, cleaning->sample->table->class_count);
    for (size_t position = 0, spot = 0; position < everyone->count; position++) {
        smote_check_step(cleaning->job, position);
        spot += position == 0 ||
                knn_distance(&cleaning->metric, everyone, position - 1, everyone, position) > 0;
        repeats[position] = last_spots[cleaning->classes[position]] == spot;
        last_spots[cleaning->classes[position]] = spot;
    }
    return repeats;
}

/* One row of each class is kept from the start. A repeat is never judged: it can add nothing. */
static void choose_order(Condensing *condensing, int64_t seed)
{
    const Cleaning *cleaning = condensing->cleaning;
    const bool *repeats = find_repeats(cleaning);
    bool *started = SMOTE_NEW(cleaning->job, bool, cleaning->sample->table->class_count);
    condensing->order = cleaning_shuffled(cleaning, seed);
    for (size_t i = 0; i < cleaning->everyone.count; i++) {
        uint32_t position = condensing->order[i];
        ClassId class_id = cleaning->classes[position];
        cleaning->removed[position] = cleaning->cleaned[class_id] && started[class_id];
        started[class_id] = true;
        if (!repeats[position])
            condensing->order[condensing->count++] = position;
    }
}

static void condensed_nn(Sample *sample, const Options *options)
{
    Cleaning cleaning = cleaning_begin(sample, options->classes, options->common.scale);
    Condensing condensing = {.cleaning = &cleaning,
                             .index = cleaning_index(&cleaning, TYPICAL_PASSES),
                             .run = queries_new(&cleaning),
                             .kept_in_run =
                                 SMOTE_NEW(cleaning.job, uint32_t, 2 * (size_t)KEPT_IN_RUN)};
    choose_order(&condensing, options->common.seed);
    for (size_t run_length = KEPT_IN_RUN; condense_pass(&condensing, &run_length);)
        continue;
    cleaning_finish(&cleaning);
}

const SmoteFunction CONDENSED_NN_FUNCTION = {
    .name = "condensed_nn",
    .summary = "Keeps just enough rows for the nearest of them to classify every row rightly",
    PARAMETERS(SOURCE_AND_LABEL, CLEANED_CLASSES, RANDOM_SEED, CLEANING_OPTIONS),
    SAMPLER(condensed_nn),
};
