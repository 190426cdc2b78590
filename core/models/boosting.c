/*
 * Gradient boosting of the log loss (Friedman, 2001) on histograms, with the sizes that LightGBM
 * has by default. Two classes share one tree in each round; more have one each.
 */
#include <string.h>

#include "models/bins.h"
#include "models/softmax.h"
#include "support/gaussian.h"
#include "support/memory.h"

enum {
    ROUNDS = 100,
    ROUNDS_AT_ONCE = 5,
    LEAVES = 31,
    TREE_NODES = 2 * LEAVES - 1,
    PREDICTED_AT_ONCE = 16 * BLOCK_ROWS
};

static const TreeLimits LIMITS = {.leaves = LEAVES, .leaf_rows = 20, .leaf_weight = 1e-3};
static const double LEARNING_RATE = 0.1;
/* A leaf of a very rare class asks for a step of about 1 / its share, which would overshoot. */
static const double LONGEST_STEP = 10;
static const double LEAST_HESSIAN = 1e-16;

typedef struct Booster {
    SmoteJob *job;
    Examples train;
    const Binning *binning;
    BinnedRows binned;
    size_t first_class;               /* 1 if class 0 has no trees, else 0 */
    double priors[MODEL_MAX_CLASSES]; /* the logits before any tree */
    TreeNode *nodes;                  /* by round, then class, then node */

    /* For training. Logits and probabilities are by block of rows, then class. */
    BlockColumn *logits, *probabilities;
    TreeBuilder *builder;
    size_t rounds_done;
    double *values; /* the tree's TreeTargets.values */
    uint32_t *rows;
} Booster;

static TreeNode *nodes_of(const Booster *booster, size_t round, size_t class_number)
{
    size_t trees = booster->train.class_count - booster->first_class;
    return booster->nodes + (round * trees + class_number - booster->first_class) * TREE_NODES;
}

static void start_logits(const Booster *booster, BlockColumn *logits, size_t rows)
{
    size_t class_count = booster->train.class_count;
    for (size_t i = 0; i < blocks_of(rows) * class_count; i++)
        for (size_t row = 0; row < BLOCK_ROWS; row++)
            logits[i][row] = booster->priors[i % class_count];
}

static void *fit(SmoteJob *job, const Examples *train, uint64_t seed)
{
    size_t rows = train->inputs.points.count, class_count = train->class_count;
    Booster *booster = SMOTE_NEW(job, Booster, 1);
    *booster = (Booster){.job = job, .train = *train, .first_class = class_count == 2};
    booster->binning = binning_learn(job, train, &booster->binned);
    booster->nodes = SMOTE_NEW(job, TreeNode, class_count * ROUNDS * TREE_NODES);
    booster->logits = SMOTE_NEW(job, BlockColumn, class_count * blocks_of(rows));
    size_t kept_blocks = booster->first_class ? 1 : blocks_of(rows);
    booster->probabilities = SMOTE_NEW(job, BlockColumn, class_count * kept_blocks);
    booster->builder = tree_builder_new(job, rows, booster->binned.columns, 1, &LIMITS);
    booster->values = SMOTE_NEW(job, double, 2 * rows);
    booster->rows = SMOTE_NEW(job, uint32_t, rows);

    double weights[MODEL_MAX_CLASSES] = {0};
    for (size_t i = 0; i < rows; i++)
        weights[train->classes[i]] += example_weight(train, i);
    for (size_t c = 0; c < class_count; c++)
        booster->priors[c] = portable_log(weights[c] / weights[0]);
    start_logits(booster, booster->logits, rows);
    return booster;
}

/* All of a round's trees work from the same probabilities, which the first of them computes. */
static const double *probabilities_in(const Booster *booster, size_t block, size_t class_number)
{
    size_t class_count = booster->train.class_count;
    BlockColumn *columns =
        booster->probabilities + (booster->first_class ? 0 : block * class_count);
    if (class_number == booster->first_class) {
        Normaliser unused;
        memcpy(columns + class_number, booster->logits + block * class_count + class_number,
               (class_count - class_number) * sizeof *columns);
        softmax(class_count, columns, &unused);
    }
    return columns[class_number];
}

/* A row's weight is its Hessian, and its weighted target its negative gradient. */
static void set_targets(const Booster *booster, size_t class_number, Pace *pace)
{
    const Examples train = booster->train;
    /* Each class's tree moves its logit alone, so their steps together would go too far. */
    double damping =
        booster->first_class ? 1 : (double)train.class_count / ((double)train.class_count - 1);
    for (size_t first = 0; first < booster->binned.rows; first += BLOCK_ROWS) {
        const double *chances = probabilities_in(booster, first / BLOCK_ROWS, class_number);
        size_t end = SMOTE_MIN(first + BLOCK_ROWS, booster->binned.rows);
        for (size_t i = first; i < end; i++) {
            double p = chances[i - first], weight = example_weight(&train, i);
            booster->values[2 * i] = weight * (damping * p * (1 - p) + LEAST_HESSIAN);
            booster->values[2 * i + 1] = weight * ((train.classes[i] == class_number) - p);
            booster->rows[i] = (uint32_t)i;
        }
        if (pace_stopping(pace, BLOCK_ROWS * train.class_count))
            return;
    }
}

/* One class's logits, among those of every class. */
typedef struct ClassLogits {
    BlockColumn *first_block;
    size_t class_count;
} ClassLogits;

static void add_leaf(void *context, const TreeNode *leaf, const uint32_t *rows, size_t count)
{
    ClassLogits logits = *(const ClassLogits *)context;
    double step = LEARNING_RATE * SMOTE_MAX(-LONGEST_STEP, SMOTE_MIN(leaf->mean, LONGEST_STEP));
    for (size_t i = 0; i < count; i++)
        logits.first_block[rows[i] / BLOCK_ROWS * logits.class_count][rows[i] % BLOCK_ROWS] += step;
}

static bool train_trees(void *fitted, int worker)
{
    Booster *booster = fitted;
    Pace pace = {booster->job, worker, 0};
    size_t class_count = booster->train.class_count;
    TreeTraining training = {.inputs = &booster->binned,
                             .targets = {1, booster->values, NULL},
                             .rows = booster->rows,
                             .row_count = booster->binned.rows};
    for (size_t step = 0; step < ROUNDS_AT_ONCE; step++) {
        size_t round = booster->rounds_done++;
        for (size_t c = booster->first_class; c < class_count; c++) {
            set_targets(booster, c, &pace);
            if (pace_stopping(&pace, 0))
                return false;
            DecisionTree tree = tree_grow(booster->builder, &training, &pace);
            memcpy(nodes_of(booster, round, c), tree.nodes, tree.node_count * sizeof *tree.nodes);
            for (const TreeNode *node = tree.nodes; node < tree.nodes + tree.node_count; node++)
                if (!node->left)
                    add_leaf(&(ClassLogits){booster->logits + c, class_count}, node,
                             booster->rows + node->first, node->count);
        }
    }
    return booster->rounds_done < ROUNDS;
}

typedef struct BoostedScoring {
    const Booster *booster;
    BinnedRows test;
    BlockColumn *logits;
} BoostedScoring;

static void add_trees(void *context, size_t task, int worker)
{
    const BoostedScoring *scoring = context;
    const Booster *booster = scoring->booster;
    Pace pace = {booster->job, worker, 0};
    size_t first = task * PREDICTED_AT_ONCE, class_count = booster->train.class_count;
    size_t count = SMOTE_MIN((size_t)PREDICTED_AT_ONCE, scoring->test.rows - first);
    uint32_t rows[PREDICTED_AT_ONCE], spare[PREDICTED_AT_ONCE];
    for (size_t i = 0; i < count; i++)
        rows[i] = (uint32_t)(first + i);
    for (size_t c = booster->first_class; c < class_count; c++) {
        ClassLogits logits = {scoring->logits + c, class_count};
        TreeDescent descent = {&scoring->test, rows, spare, count, add_leaf, &logits};
        for (size_t round = 0; round < ROUNDS; round++)
            tree_descend(&(DecisionTree){nodes_of(booster, round, c), TREE_NODES}, &descent, &pace);
    }
}

static void predict(SmoteJob *job, const void *fitted, const Inputs *test, double *scores)
{
    const Booster *booster = fitted;
    size_t rows = test->points.count, class_count = booster->train.class_count;
    BoostedScoring scoring = {booster, binning_apply(job, booster->binning, test),
                              SMOTE_NEW(job, BlockColumn, class_count * blocks_of(rows))};
    start_logits(booster, scoring.logits, rows);
    smote_parallel(job, smote_workers(job, 5.0 * ROUNDS * (double)(rows * class_count)),
                   (rows + PREDICTED_AT_ONCE - 1) / PREDICTED_AT_ONCE, add_trees, &scoring);
    for (size_t block = 0; block < blocks_of(rows); block++) {
        smote_check(job);
        block_scores(class_count, scoring.logits + block * class_count,
                     SMOTE_MIN((size_t)BLOCK_ROWS, rows - block * BLOCK_ROWS),
                     scores + block * BLOCK_ROWS * class_count);
    }
}

const Model BOOSTING_MODEL = {
    .title = "Gradient boosting", .fit = fit, .train = train_trees, .predict = predict};
