/*
 * A random forest (Breiman, 2001) with scikit-learn's defaults: bootstrap samples, the square root
 * of the features tried at each node, and trees grown until their leaves are pure.
 *
 * No tree is stored. The test rows descend as it grows, and a branch that none takes is not grown.
 * Each node has random numbers of its own, so leaving out one branch changes no other.
 */
#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include "models/split.h"
#include "support/memory.h"
#include "support/random.h"
#include "support/threads.h"

enum {
    TREES = 100,
    /* Votes are whole numbers, so the order in which trees finish changes no sum. */
    WHOLE_VOTE = 1 << 24,
    ROWS_BETWEEN_CHECKS = 1 << 16
};

typedef struct Forest {
    SmoteJob *job;
    const Examples *train;
    size_t test_count;
    const uint8_t *test_bins;
    Feature *features;
    size_t feature_count, features_tried;
    uint64_t seed;
    struct Grower *growers;
    atomic_uint *votes; /* test rows × classes */
} Forest;

/* One worker's space. */
typedef struct Grower {
    _Alignas(64) const Forest *forest;
    int worker;
    size_t unchecked_rows;
    bool stopped;
    Splitter splitter;
    uint8_t *draws; /* by position: times drawn into the bootstrap sample */
    Member *train, *test, *spare;
    uint32_t *order, *swaps; /* a shuffle of the features, and how to undo it */
} Grower;

typedef struct Node {
    Members train, test;
    uint64_t stream;
} Node;

static bool keep_growing(Grower *grower, size_t rows)
{
    grower->unchecked_rows += rows;
    if (grower->unchecked_rows >= ROWS_BETWEEN_CHECKS) {
        grower->unchecked_rows = 0;
        grower->stopped = smote_stopping(grower->forest->job, grower->worker);
    }
    return !grower->stopped;
}

/* Fills in the splitter's totals, and returns whether more than one class is present. */
static bool weigh_classes(Splitter *splitter, Members node)
{
    memset(splitter->totals, 0, splitter->class_count * sizeof *splitter->totals);
    unsigned differing = 0;
    for (size_t i = 0; i < node.count; i++) {
        splitter->totals[node.items[i].class_number] += node.items[i].weight;
        differing |= node.items[i].class_number ^ node.items[0].class_number;
    }
    return differing;
}

static void swap_features(Grower *grower, size_t place)
{
    uint32_t *order = grower->order, feature = order[place];
    order[place] = order[grower->swaps[place]];
    order[grower->swaps[place]] = feature;
}

/* Tries more features than usual only while none has split the node. */
static Split choose_split(Grower *grower, const Node *node)
{
    const Forest *forest = grower->forest;
    Split best = {0};
    size_t tried = 0;
    while (tried < forest->feature_count && (tried < forest->features_tried || best.purity == 0) &&
           keep_growing(grower, node->train.count)) {
        uint64_t draw = random_draw(node->stream, 2 + tried);
        grower->swaps[tried] =
            (uint32_t)(tried + random_below(draw, forest->feature_count - tried));
        swap_features(grower, tried);
        Feature feature = forest->features[grower->order[tried++]];
        Split split = split_find(&grower->splitter, node->train, feature);
        if (split.purity > best.purity)
            best = split;
    }
    while (tried > 0)
        swap_features(grower, --tried);
    return best;
}

/* Keeps each side in order, which keeps reads of `bins` moving forward. */
static void partition(Grower *grower, const uint8_t *bins, Split split, Members all, Members *left,
                      Members *right)
{
    size_t columns = grower->splitter.columns, lefts = 0, rights = 0;
    Member *spare = grower->spare;
    for (size_t i = 0; i < all.count; i++) {
        Member member = all.items[i];
        uint8_t bin = bins[member.position * columns + split.column];
        bool goes_left = (uint8_t)(bin - split.low) <= split.high - split.low;
        all.items[lefts] = spare[rights] = member;
        lefts += goes_left;
        rights += !goes_left;
    }
    memcpy(all.items + lefts, spare, rights * sizeof *spare);
    *left = (Members){all.items, lefts};
    *right = (Members){all.items + lefts, rights};
}

static void vote(const Grower *grower, Members test)
{
    const Splitter *leaf = &grower->splitter;
    uint64_t weight = 0;
    for (size_t c = 0; c < leaf->class_count; c++)
        weight += leaf->totals[c];
    for (size_t c = 0; c < leaf->class_count; c++) {
        if (!leaf->totals[c])
            continue;
        unsigned share = (unsigned)((uint64_t)leaf->totals[c] * WHOLE_VOTE / weight);
        atomic_uint *votes = grower->forest->votes + c;
        for (size_t i = 0; i < test.count; i++)
            atomic_fetch_add_explicit(&votes[test.items[i].position * leaf->class_count], share,
                                      memory_order_relaxed);
    }
}

/* Recurses into the smaller side only, so the stack stays shallow however deep the tree. */
static void grow(Grower *grower, Node node)
{
    while (node.test.count > 0 && keep_growing(grower, node.test.count)) {
        bool mixed = weigh_classes(&grower->splitter, node.train);
        Split split = mixed ? choose_split(grower, &node) : (Split){0};
        if (split.purity == 0) {
            vote(grower, node.test);
            return;
        }
        Node left = {.stream = random_draw(node.stream, 0)};
        Node right = {.stream = random_draw(node.stream, 1)};
        partition(grower, grower->splitter.bins, split, node.train, &left.train, &right.train);
        partition(grower, grower->forest->test_bins, split, node.test, &left.test, &right.test);
        bool left_is_smaller = left.train.count < right.train.count;
        grow(grower, left_is_smaller ? left : right);
        node = left_is_smaller ? right : left;
    }
}

static Members draw_bootstrap(Grower *grower, uint64_t stream)
{
    const Examples *train = grower->forest->train;
    size_t count = train->inputs.points.count, drawn = 0;
    uint8_t *draws = memset(grower->draws, 0, count);
    for (size_t i = 0; i < count && keep_growing(grower, 1); i++)
        draws[random_below(random_draw(stream, i), count)]++;
    for (size_t i = 0; i < count; i++) {
        grower->train[drawn] = (Member){(uint32_t)i, (uint16_t)train->classes[i], draws[i]};
        drawn += draws[i] > 0;
    }
    return (Members){grower->train, drawn};
}

static void grow_tree(void *context, size_t tree, int worker)
{
    const Forest *forest = context;
    Grower *grower = &forest->growers[worker];
    uint64_t stream = random_draw(forest->seed, tree);
    for (size_t i = 0; i < forest->test_count; i++)
        grower->test[i].position = (uint32_t)i;
    grow(grower, (Node){draw_bootstrap(grower, random_draw(stream, 0)),
                        {grower->test, forest->test_count},
                        random_draw(stream, 1)});
}

static void add_feature(Forest *forest, Feature feature)
{
    SMOTE_RESERVE(forest->job, forest->features, forest->feature_count + 1);
    forest->features[forest->feature_count++] = feature;
}

/* As one-hot encoding would give them: a category of two levels needs only one. */
static void list_features(Forest *forest, const Binning *binning)
{
    const Inputs *inputs = &forest->train->inputs;
    for (uint32_t j = 0; j < inputs->numbers; j++)
        add_feature(forest, (Feature){.column = j});
    for (size_t j = 0; j < inputs->categories; j++) {
        uint32_t levels = binning->levels[j].count;
        uint32_t indicators = levels == 2 ? 1 : SMOTE_MIN(levels, (uint32_t)OTHER_LEVELS);
        for (uint32_t i = 0; i < indicators; i++)
            add_feature(forest, (Feature){(uint32_t)(inputs->numbers + j), true,
                                          (uint8_t)(levels == 2 ? 1 : i)});
    }
    forest->features_tried = (size_t)sqrt((double)forest->feature_count);
}

static void equip_grower(const Forest *forest, int worker, const uint8_t *bins)
{
    SmoteJob *job = forest->job;
    const Examples *train = forest->train;
    size_t count = train->inputs.points.count;
    Grower *grower = &forest->growers[worker];
    *grower = (Grower){
        .forest = forest,
        .worker = worker,
        .splitter = {.bins = bins,
                     .columns = train->inputs.numbers + train->inputs.categories,
                     .class_count = train->class_count,
                     .histogram = SMOTE_NEW(job, uint32_t, BIN_COUNT * train->class_count)},
        .draws = SMOTE_NEW(job, uint8_t, count),
        .train = SMOTE_NEW(job, Member, count),
        .test = SMOTE_NEW(job, Member, forest->test_count),
        .spare = SMOTE_NEW(job, Member, SMOTE_MAX(count, forest->test_count)),
        .order = SMOTE_NEW(job, uint32_t, forest->feature_count),
        .swaps = SMOTE_NEW(job, uint32_t, forest->feature_count)};
    for (uint32_t i = 0; i < forest->feature_count; i++)
        grower->order[i] = i;
}

void forest_scores(SmoteJob *job, const Examples *train, const Inputs *test, uint64_t seed,
                   double *scores)
{
    smote_phase(job, "growing a forest", TREES);
    size_t score_count = test->points.count * train->class_count;
    Binning binning = binning_learn(job, train);
    const uint8_t *bins = binning_apply(job, &binning, &train->inputs);
    Forest forest = {.job = job,
                     .train = train,
                     .test_count = test->points.count,
                     .test_bins = binning_apply(job, &binning, test),
                     .seed = seed,
                     .votes = SMOTE_NEW(job, atomic_uint, score_count)};
    list_features(&forest, &binning);

    double row_visits = (double)(train->inputs.points.count * forest.features_tried);
    int workers = SMOTE_MIN(smote_workers(job, 20.0 * TREES * row_visits), (int)TREES);
    forest.growers = SMOTE_NEW(job, Grower, (size_t)workers);
    for (int worker = 0; worker < workers; worker++)
        equip_grower(&forest, worker, bins);
    smote_parallel_advancing(job, TREES, workers, TREES, grow_tree, &forest);

    for (size_t i = 0; i < score_count; i++)
        scores[i] = forest.votes[i] / ((double)WHOLE_VOTE * TREES);
}
