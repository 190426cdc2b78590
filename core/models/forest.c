/*
 * A random forest (Breiman, 2001) with scikit-learn's defaults: bootstrap samples, the square root
 * of the columns tried at each node, and trees grown until their leaves are pure.
 *
 * A hundred such trees take many times the memory of their rows. So fitting only bins the rows, and
 * predicting grows each tree from the seed, takes its votes and discards it.
 */
#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include "models/bins.h"
#include "support/memory.h"
#include "support/random.h"

enum {
    TREES = 100,
    /* Votes are whole numbers, so the order in which trees finish changes no sum. */
    WHOLE_VOTE = 1 << 24
};

typedef struct Forest {
    Examples train;
    const Binning *binning;
    BinnedRows binned;
    uint64_t seed;
} Forest;

/* One worker's space. */
typedef struct Voter {
    _Alignas(64) const Forest *forest;
    const BinnedRows *test;
    atomic_uint *votes; /* test rows × classes, shared by the workers */
    Pace pace;
    TreeBuilder *builder;
    uint8_t *draws; /* by position: times drawn into the bootstrap sample */
    double *values; /* the tree's TreeTargets.values */
    uint32_t *train_rows, *test_rows, *spare_rows;
} Voter;

static void *fit(SmoteJob *job, const Examples *train, uint64_t seed)
{
    Forest *forest = SMOTE_NEW(job, Forest, 1);
    *forest = (Forest){.train = *train, .seed = seed};
    forest->binning = binning_learn(job, train, &forest->binned);
    return forest;
}

/* With two classes, one's flag implies the other's. */
static bool has_one_target(const Forest *forest)
{
    return forest->train.class_count == 2;
}

static TreeTraining draw_bootstrap(Voter *voter, uint64_t stream)
{
    const Forest *forest = voter->forest;
    const Examples *train = &forest->train;
    size_t count = forest->binned.rows, drawn = 0;
    uint8_t *draws = memset(voter->draws, 0, count);
    for (size_t i = 0; i < count && !pace_stopping(&voter->pace, 4); i++)
        draws[random_below(random_draw(stream, i), count)]++;
    bool one_target = has_one_target(forest);
    for (size_t i = 0; i < count; i++) {
        double weight = draws[i] * example_weight(train, i);
        voter->values[one_target ? 2 * i : i] = weight;
        if (one_target)
            voter->values[2 * i + 1] = weight * train->classes[i];
        voter->train_rows[drawn] = (uint32_t)i;
        drawn += draws[i] > 0;
    }
    TreeTargets targets = {1, voter->values, NULL};
    if (!one_target)
        targets = (TreeTargets){train->class_count, voter->values, train->classes};
    return (TreeTraining){&forest->binned, targets, voter->train_rows, drawn, ~stream};
}

static void add_votes(const Voter *voter, size_t class_number, double share, const uint32_t *rows,
                      size_t count)
{
    unsigned votes = (unsigned)(share * WHOLE_VOTE);
    size_t class_count = voter->forest->train.class_count;
    for (size_t i = 0; votes && i < count; i++)
        atomic_fetch_add_explicit(&voter->votes[rows[i] * class_count + class_number], votes,
                                  memory_order_relaxed);
}

static void vote(void *context, const TreeNode *leaf, const uint32_t *rows, size_t count)
{
    const Voter *voter = context;
    const Examples *train = &voter->forest->train;
    if (has_one_target(voter->forest)) {
        add_votes(voter, 0, 1 - leaf->mean, rows, count);
        add_votes(voter, 1, leaf->mean, rows, count);
        return;
    }
    double weights[MODEL_MAX_CLASSES], total = 0;
    memset(weights, 0, train->class_count * sizeof *weights);
    for (size_t i = leaf->first; i < leaf->first + leaf->count; i++) {
        weights[train->classes[voter->train_rows[i]]] += voter->values[voter->train_rows[i]];
        total += voter->values[voter->train_rows[i]];
    }
    for (size_t c = 0; c < train->class_count; c++)
        add_votes(voter, c, weights[c] / total, rows, count);
}

static void grow_and_vote(void *context, size_t tree_number, int worker)
{
    Voter *voter = (Voter *)context + worker;
    TreeTraining training = draw_bootstrap(voter, random_draw(voter->forest->seed, tree_number));
    if (training.row_count == 0)
        return; /* cancelled */
    DecisionTree tree = tree_grow(voter->builder, &training, &voter->pace);
    for (size_t i = 0; i < voter->test->rows; i++)
        voter->test_rows[i] = (uint32_t)i;
    tree_descend(&tree,
                 &(TreeDescent){voter->test, voter->test_rows, voter->spare_rows, voter->test->rows,
                                vote, voter},
                 &voter->pace);
}

static void predict(SmoteJob *job, const void *fitted, const Inputs *test, double *scores)
{
    const Forest *forest = fitted;
    smote_phase(job, "growing a forest", TREES);
    BinnedRows binned_test = binning_apply(job, forest->binning, test);
    size_t rows = forest->binned.rows, class_count = forest->train.class_count;
    size_t score_count = binned_test.rows * class_count;
    atomic_uint *votes = SMOTE_NEW(job, atomic_uint, score_count);
    TreeLimits limits = {.columns_tried = (size_t)sqrt((double)forest->binned.columns)};

    double work = 20.0 * TREES * (double)(rows * limits.columns_tried);
    int workers = SMOTE_MIN(smote_workers(job, work), (int)TREES);
    Voter *voters = SMOTE_NEW(job, Voter, (size_t)workers);
    for (int worker = 0; worker < workers; worker++)
        voters[worker] = (Voter){
            .forest = forest,
            .test = &binned_test,
            .votes = votes,
            .pace = {job, worker, 0},
            .builder = tree_builder_new(job, rows, forest->binned.columns, class_count, &limits),
            .draws = SMOTE_NEW(job, uint8_t, rows),
            .values = SMOTE_NEW(job, double, has_one_target(forest) ? 2 * rows : rows),
            .train_rows = SMOTE_NEW(job, uint32_t, rows),
            .test_rows = SMOTE_NEW(job, uint32_t, binned_test.rows),
            .spare_rows = SMOTE_NEW(job, uint32_t, binned_test.rows)};
    smote_parallel_advancing(job, TREES, workers, TREES, grow_and_vote, voters);

    for (size_t i = 0; i < score_count; i++)
        scores[i] = votes[i] / ((double)WHOLE_VOTE * TREES);
}

const Model FOREST_MODEL = {.title = "Random forest", .fit = fit, .predict = predict};
