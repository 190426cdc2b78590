/*
 * The condensed nearest neighbour rule: Hart (1968). Rows start out removed, and one at a time
 * those that the kept rows classify wrongly are kept too.
 *
 * Each row remembers its nearest kept row, so it need only be measured against rows kept since.
 * Halving the list lets that be done for many rows at once, by the neighbour search.
 */
#include "samplers/cleaning.h"
#include "support/sort.h"

struct Options {
    SamplerOptions common;
    int classes;
};

enum {
    FEW_ROWS = 64 /* which would not repay a search */
};

typedef struct Condensing {
    const Cleaning *cleaning;
    Queries waiting;   /* the rows that are not kept, in the order in which they are judged */
    Neighbor *nearest; /* for each of those, the nearest kept row that it was measured against */
    Queries kept;
} Condensing;

static void keep_if_nearer(Neighbor *best, Neighbor rival)
{
    if (rival.distance < best->distance ||
        (rival.distance == best->distance && rival.position < best->position))
        *best = rival;
}

typedef struct Update {
    Neighbor *nearest;         /* by query */
    const uint32_t *positions; /* by reference */
} Update;

static void update_nearest(void *context, size_t query, const Neighbor *found, size_t count)
{
    const Update *update = context;
    keep_if_nearer(&update->nearest[query],
                   (Neighbor){found->distance, update->positions[found->position]});
}

static Points slice(const Queries *list, size_t first, size_t end)
{
    return (Points){list->points.numbers, list->points.codes, list->rows + first, end - first};
}

/* The search gives a tie to the earlier reference, so they must be in order of position. */
static void sort_kept(const Condensing *condensing, size_t first)
{
    const Cleaning *cleaning = condensing->cleaning;
    const Queries *kept = &condensing->kept;
    size_t count = kept->points.count - first;
    uint64_t *keys = SMOTE_NEW(cleaning->job, uint64_t, count);
    for (size_t i = 0; i < count; i++)
        keys[i] = kept->positions[first + i];
    sort_by_key(cleaning->job, keys, kept->rows + first, count);
    for (size_t i = 0; i < count; i++)
        kept->positions[first + i] = (uint32_t)keys[i];
    smote_free(cleaning->job, keys);
}

/* Measures the waiting rows from `first` to `end` against the kept ones from `first_kept` on. */
static void measure(const Condensing *condensing, size_t first, size_t end, size_t first_kept)
{
    const Queries *kept = &condensing->kept;
    if (first_kept == kept->points.count)
        return;
    sort_kept(condensing, first_kept);
    Update update = {condensing->nearest + first, kept->positions + first_kept};
    knn_search(condensing->cleaning->job,
               &(Search){.metric = &condensing->cleaning->metric,
                         .references = slice(kept, first_kept, kept->points.count),
                         .queries = slice(&condensing->waiting, first, end),
                         .k = 1,
                         .visit = update_nearest,
                         .context = &update});
}

static void judge_one_by_one(Condensing *condensing, size_t first, size_t end)
{
    const Cleaning *cleaning = condensing->cleaning;
    const Points *everyone = &cleaning->everyone;
    const uint32_t *positions = condensing->waiting.positions;
    smote_check(cleaning->job);
    for (size_t i = first; i < end; i++) {
        uint32_t own = positions[i];
        if (cleaning->classes[condensing->nearest[i].position] == cleaning->classes[own])
            continue;
        cleaning->removed[own] = false;
        queries_add(&condensing->kept, cleaning, own);
        for (size_t later = i + 1; later < end; later++) {
            double distance =
                knn_distance(&cleaning->metric, everyone, positions[later], everyone, own);
            keep_if_nearer(&condensing->nearest[later], (Neighbor){distance, own});
        }
    }
}

/* For waiting rows that have been measured against every row kept so far. */
static void judge(Condensing *condensing, size_t first, size_t end)
{
    if (end - first <= FEW_ROWS) {
        judge_one_by_one(condensing, first, end);
        return;
    }
    size_t middle = first + (end - first) / 2, first_kept = condensing->kept.points.count;
    judge(condensing, first, middle);
    measure(condensing, middle, end, first_kept);
    judge(condensing, middle, end);
}

static void take_kept_rows_off_the_list(Condensing *condensing)
{
    Queries *waiting = &condensing->waiting;
    size_t count = waiting->points.count;
    waiting->points.count = 0;
    for (size_t i = 0; i < count; i++) {
        smote_check_step(condensing->cleaning->job, i);
        if (!condensing->cleaning->removed[waiting->positions[i]])
            continue;
        condensing->nearest[waiting->points.count] = condensing->nearest[i];
        queries_add(waiting, condensing->cleaning, waiting->positions[i]);
    }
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
static Condensing condensing_begin(const Cleaning *cleaning, int64_t seed)
{
    size_t count = cleaning->everyone.count;
    Condensing condensing = {cleaning, queries_new(cleaning),
                             SMOTE_NEW(cleaning->job, Neighbor, count), queries_new(cleaning)};
    const bool *repeats = find_repeats(cleaning);
    bool *started = SMOTE_NEW(cleaning->job, bool, cleaning->sample->table->class_count);
    const uint32_t *order = cleaning_shuffled(cleaning, seed);
    for (size_t i = 0; i < count; i++) {
        smote_check_step(cleaning->job, i);
        uint32_t position = order[i];
        ClassId class_id = cleaning->classes[position];
        cleaning->removed[position] = cleaning->cleaned[class_id] && started[class_id];
        started[class_id] = true;
        condensing.nearest[i] = (Neighbor){INFINITY, UINT32_MAX};
        if (!cleaning->removed[position])
            queries_add(&condensing.kept, cleaning, position);
        else if (!repeats[position])
            queries_add(&condensing.waiting, cleaning, position);
    }
    return condensing;
}

static void condensed_nn(Sample *sample, const Options *options)
{
    Cleaning cleaning = cleaning_begin(sample, options->classes, options->common.scale);
    Condensing condensing = condensing_begin(&cleaning, options->common.seed);
    for (size_t measured = 0; measured < condensing.kept.points.count;) {
        measure(&condensing, 0, condensing.waiting.points.count, measured);
        measured = condensing.kept.points.count;
        judge(&condensing, 0, condensing.waiting.points.count);
        take_kept_rows_off_the_list(&condensing);
    }
    cleaning_finish(&cleaning);
}

const SmoteFunction CONDENSED_NN_FUNCTION = {
    .name = "condensed_nn",
    .summary = "Keeps just enough rows for the nearest of them to classify every row rightly",
    PARAMETERS(SOURCE_AND_LABEL, CLEANED_CLASSES, RANDOM_SEED, CLEANING_OPTIONS),
    SAMPLER(condensed_nn),
};
