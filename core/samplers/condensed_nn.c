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
    const uint32_t *order;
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
    size_t total_kept = 0, count = cleaning->everyone.count;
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

static void condensed_nn(Sample *sample, const Options *options)
{
    Cleaning cleaning = cleaning_begin(sample, options->classes, options->common.scale);
    Condensing condensing = {&cleaning, cleaning_index(&cleaning, TYPICAL_PASSES),
                             cleaning_shuffled(&cleaning, options->common.seed),
                             queries_new(&cleaning),
                             SMOTE_NEW(cleaning.job, uint32_t, 2 * (size_t)KEPT_IN_RUN)};
    /* The first row of each class is kept, so that none is lost. */
    bool *started = SMOTE_NEW(cleaning.job, bool, sample->table->class_count);
    for (size_t i = 0; i < cleaning.everyone.count; i++) {
        ClassId class_id = cleaning.classes[condensing.order[i]];
        cleaning.removed[condensing.order[i]] = cleaning.cleaned[class_id] && started[class_id];
        started[class_id] = true;
    }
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
