/* Every method and every kernel that this CPU can run must give what sorting all pairs gives. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "knn/by_value.h"
#include "knn/index.h"
#include "knn/screen.h"
#include "support/memory.h"
#include "support/random.h"

static const char *const KERNEL_NAMES[] = {"avx512", "avx2", "neon", "portable"};

enum {
    BY_VALUE = -2,
    CHOSEN = -1
};

typedef enum Shape {
    CLUSTERS,
    CORRELATED,
    LATTICE,      /* ties everywhere */
    NEAR_LATTICE, /* ties that only doubles can break */
    ADJACENT_COPIES,
    SCATTERED_COPIES,
    HEAVY_TAILS,
    OUTLIERS,
    FEW_OUTLIERS,
    FAR_CLUSTERS,
    TOWNS,  /* tight clusters of unequal size, with strays at every distance from them */
    TOPICS, /* many clusters, in correlated columns */
    ALL_MAGNITUDES,
    SHAPES
} Shape;

typedef struct Case {
    Shape shape;
    size_t references, queries, numbers, categories, k;
    uint32_t levels;
    double magnitude, weight; /* 0 means 1 */
    double query_stretch;     /* if not 0, the queries have matrices of their own */
    bool farthest, odd_rows;
    bool even_categories; /* the first is like the others, instead of having two levels */
    unsigned excluded;    /* in tenths of the references */
    size_t shortlisted;   /* if not 0, a shortlist holds the nearest of every so many references */
    int threads;
    uint64_t seed;
} Case;

typedef struct Trial {
    Search search;
    int method; /* a KnnAlgorithm, BY_VALUE or CHOSEN */
    Neighbor *found;
    size_t *counts;
    Neighbor *shortlists;
    size_t *shortlist_sizes;
    atomic_size_t visits;
    const char *phase_to_cancel;
    int polls; /* in that phase */
} Trial;

static double noise(uint64_t seed, size_t row, size_t column)
{
    return random_unit(random_draw(random_draw(seed, row), column)) * 2 - 1;
}

static double value_of(Shape shape, uint64_t seed, size_t row, size_t column)
{
    double own = noise(seed, row, column), centre = noise(1, row % 3, column);
    switch (shape) {
    case CORRELATED:
        return round(noise(seed, row, column % 3) * 4) * noise(2, 0, column) + own * 1e-9;
    case LATTICE:
        return round(own * 2) / 3;
    case NEAR_LATTICE:
        return round(own * 2) / 3 + noise(seed + 1, row, column) * 1e-13;
    case ADJACENT_COPIES:
        return noise(seed, row / 70, column);
    case SCATTERED_COPIES:
        return row % 10 ? centre : own;
    case HEAVY_TAILS:
        return own / pow(noise(seed + 1, row, column), 3);
    case OUTLIERS:
        return row % 97 == 5 ? own * pow(10, (double)(row % 7) * 25) : own;
    case FEW_OUTLIERS: /* which are each other's neighbours */
        return row % 260 == 1 || row == 3 ? 1e7 + own : own;
    case FAR_CLUSTERS:
        return 1e9 + centre * pow(100, (double)(seed % 5)) + own * 1e-3;
    case TOWNS:
        return noise(1, row % 7 / 3, column) +
               own * 1e-9 * (row % 397 ? 1 : 1 + (double)(row % 13));
    case TOPICS:
        return noise(1, row % 90, column) + noise(1, row % 90, column / 2 + 999) + own / 2;
    case ALL_MAGNITUDES:
        return own * pow(10, round(noise(seed + 1, row, 0) * 6) * 50);
    default:
        return centre + own;
    }
}

static double or_one(double value)
{
    return value == 0 ? 1 : value;
}

static Points make_points(SmoteJob *job, const Case *test, size_t count, uint64_t seed,
                          double scale)
{
    double *numbers = SMOTE_NEW(job, double, count * test->numbers);
    uint32_t *codes = SMOTE_NEW(job, uint32_t, count * test->categories);
    uint32_t *rows = SMOTE_NEW(job, uint32_t, count);
    for (size_t row = 0; row < count; row++) {
        for (size_t i = 0; i < test->numbers; i++)
            numbers[row * test->numbers + i] = value_of(test->shape, seed, row, i) * scale;
        /* The first column's rare third level escapes any sample. */
        for (size_t i = 0; i < test->categories; i++)
            codes[row * test->categories + i] =
                i == 0 && !test->even_categories
                    ? (row == 1 ? UINT32_MAX : row % 2)
                    : (uint32_t)random_below(random_draw(seed + i, row), test->levels);
        /* Odd rows are a subset, out of order, with some listed several times. */
        rows[row] =
            test->odd_rows ? random_below(random_draw(seed, row / 3 + row / 5), count) : row;
    }
    return (Points){test->numbers ? numbers : NULL, test->categories ? codes : NULL, rows, count};
}

static void keep(void *context, size_t query, const Neighbor *neighbors, size_t count)
{
    Trial *trial = context;
    memcpy(trial->found + query * trial->search.k, neighbors, count * sizeof *neighbors);
    trial->counts[query] = count;
    trial->visits++;
}

static void prepare(SmoteJob *job, const Case *test, Trial *trial)
{
    double *weights = SMOTE_NEW(job, double, test->numbers);
    for (size_t i = 0; i < test->numbers; i++)
        weights[i] = or_one(test->weight) * (i == 5 ? 0 : i == 2 ? 0.5 : 1);
    Metric *metric = SMOTE_NEW(job, Metric, 1);
    *metric = (Metric){test->numbers, test->categories, weights, .mismatch = 1.0 / 9};

    double scale = or_one(test->magnitude);
    Points references =
        make_points(job, test, SMOTE_MAX(test->references, test->queries), test->seed, scale);
    Points queries = references;
    if (test->query_stretch != 0)
        queries =
            make_points(job, test, test->queries, test->seed + 5, scale * test->query_stretch);
    references.count = test->references;
    queries.count = test->queries;
    trial->search = (Search){metric,         references,    queries,         test->k,
                             test->farthest, .visit = keep, .context = trial};
    bool *excluded = SMOTE_NEW(job, bool, test->references);
    for (size_t i = 0; i < test->references; i++)
        excluded[i] = random_below(random_draw(test->seed + 9, i / 3), 10) < test->excluded;
    trial->search.excluded = test->excluded ? excluded : NULL;
    trial->found = SMOTE_NEW(job, Neighbor, test->queries * test->k);
    trial->counts = SMOTE_NEW(job, size_t, test->queries);
}

/* An insertion sort that forgets all past the kth. `best` has room for one more. */
static size_t brute_force(const Search *search, size_t query, Neighbor *best)
{
    const Points *queries = &search->queries, *references = &search->references;
    bool shared = queries->numbers == references->numbers && queries->codes == references->codes;
    size_t count = 0;
    for (uint32_t position = 0; position < references->count; position++) {
        if ((shared && references->rows[position] == queries->rows[query]) ||
            (search->excluded && search->excluded[position]))
            continue;
        double distance = knn_distance(search->metric, queries, query, references, position);
        size_t i = count;
        for (; i > 0 && (search->farthest ? distance > best[i - 1].distance
                                          : distance < best[i - 1].distance);
             i--)
            best[i] = best[i - 1];
        best[i] = (Neighbor){distance, position};
        count += count < search->k;
    }
    return count;
}

static void run(SmoteJob *job, void *argument)
{
    Trial *trial = argument;
    trial->visits = 0;
    memset(trial->counts, 0xff, trial->search.queries.count * sizeof *trial->counts);
    if (trial->method == CHOSEN) {
        knn_search(job, &trial->search);
        return;
    }
    SmoteMark mark = smote_mark(job);
    if (trial->method == BY_VALUE) {
        bool *chosen = SMOTE_NEW(job, bool, trial->search.metric->categories);
        for (size_t i = 0; i < trial->search.metric->categories && i < 5; i++)
            chosen[i] = i != 3;
        search_by_value(job, &trial->search, chosen);
    } else {
        Search unmasked = trial->search;
        unmasked.excluded = NULL;
        knn_index_search(job, knn_index_build(job, &unmasked, trial->method), &trial->search);
    }
    smote_release(job, mark);
}

static size_t get_shortlist(void *context, size_t query, Neighbor *shortlist)
{
    const Trial *trial = context;
    size_t size = trial->shortlist_sizes[query];
    memcpy(shortlist, trial->shortlists + query * trial->search.k, size * sizeof *shortlist);
    return size;
}

/* Gives each query a shortlist of 0 to k, and cuts what is expected down to those on it. */
static void use_shortlists(SmoteJob *job, const Case *test, Trial *trial, Neighbor *expected,
                           size_t *counts)
{
    bool *unlisted = SMOTE_NEW(job, bool, test->references);
    for (size_t i = 0; i < test->references; i++)
        unlisted[i] = i % test->shortlisted || (test->excluded && trial->search.excluded[i]);
    Search among_listed = trial->search;
    among_listed.excluded = unlisted;
    trial->shortlists = SMOTE_NEW(job, Neighbor, test->queries * test->k + 1);
    trial->shortlist_sizes = SMOTE_NEW(job, size_t, test->queries);
    trial->search.shortlist = get_shortlist;
    for (size_t query = 0; query < test->queries; query++) {
        Neighbor *listed = trial->shortlists + query * test->k, *best = expected + query * test->k;
        size_t size = brute_force(&among_listed, query, listed), kept = 0;
        trial->shortlist_sizes[query] = size = SMOTE_MIN(size, query % (2 * test->k));
        for (size_t i = 0; i < counts[query] && kept < size; i++)
            if (best[i].position == listed[kept].position)
                best[kept++] = best[i];
        counts[query] = kept;
    }
}

static bool agrees(SmoteJob *job, Trial *trial, const Neighbor *expected, const size_t *counts)
{
    size_t k = trial->search.k, queries = trial->search.queries.count;
    assert_null(smote_try(job, run, trial));
    assert_int_equal(trial->visits, queries);
    assert_memory_equal(trial->counts, counts, queries * sizeof *counts);
    for (size_t query = 0; query < queries; query++)
        for (size_t i = query * k; i < query * k + counts[query]; i++)
            if (trial->found[i].position != expected[i].position ||
                trial->found[i].distance != expected[i].distance)
                return false;
    return true;
}

static void check(Case test)
{
    SmoteJob *job = smote_job_new(&(SmoteRuntime){.threads = SMOTE_MAX(test.threads, 1)}, NULL);
    Trial trial = {0};
    prepare(job, &test, &trial);
    Neighbor *expected = SMOTE_NEW(job, Neighbor, test.queries * test.k + 1);
    size_t *counts = SMOTE_NEW(job, size_t, test.queries);
    for (size_t query = 0; query < test.queries; query++)
        counts[query] = brute_force(&trial.search, query, expected + query * test.k);
    if (test.shortlisted)
        use_shortlists(job, &test, &trial, expected, counts);

    bool by_value = test.categories && !test.farthest && test.k <= BY_VALUE_MOST_K;
    for (trial.method = by_value ? BY_VALUE : CHOSEN; trial.method <= KNN_BRUTE_FORCE;
         trial.method++)
        assert_true(agrees(job, &trial, expected, counts));
    /* Fitting a rotation is cubic in the width. */
    int last =
        test.numbers + test.categories <= 70 || test.shape == TOPICS ? KNN_ROTATED_TREE : KNN_TREE;
    for (size_t i = 0; i < SMOTE_COUNT_OF(KERNEL_NAMES); i++) {
        if (!kernel_named(KERNEL_NAMES[i]))
            continue;
        setenv("SMOTE_KERNEL", KERNEL_NAMES[i], 1);
        for (trial.method = KNN_TREE; trial.method <= last; trial.method++)
            if (!agrees(job, &trial, expected, counts))
                fail_msg("%s, method %d: shape %d, %zu numbers, %zu categories, k %zu, seed %d",
                         KERNEL_NAMES[i], trial.method, test.shape, test.numbers, test.categories,
                         test.k, (int)test.seed);
    }
    unsetenv("SMOTE_KERNEL");
    smote_job_free(job);
}

static void check_both_ends(Case test)
{
    check(test);
    test.farthest = true;
    check(test);
}

static void distance_matches_a_worked_example(void **state)
{
    const double numbers[] = {1, 2, 3, 4, 5, 0, 4, 6, 1e300, 1}, weights[] = {1, 2, 3, 0, 0.5};
    const uint32_t codes[] = {1, 2, 3, 4, 5, 1, 0, 3, 0, 0}, rows[] = {1, 0};
    Metric metric = {5, 5, weights, .mismatch = 0.25};
    Points points = {numbers, codes, rows, 2};
    assert_true(knn_distance(&metric, &points, 0, &points, 1) == 1 + 16 + 81 + 0 + 4 + 0.75);
    assert_true(knn_distance(&metric, &points, 1, &points, 1) == 0);
}

static void every_shape_of_data(void **state)
{
    const size_t widths[] = {2, 11, 48};
    for (Shape shape = 0; shape < SHAPES; shape++)
        for (size_t i = 0; i < SMOTE_COUNT_OF(widths); i++) {
            check((Case){shape, 1100, 16, widths[i], .k = 5, .seed = i + 2});
            check((Case){shape, 530, 8, widths[i], .k = 5, .farthest = true, .seed = i + 2});
        }
}

static void shortlists_are_ranked_exactly(void **state)
{
    const Shape shapes[] = {CLUSTERS, LATTICE, SCATTERED_COPIES, FEW_OUTLIERS};
    for (size_t i = 0; i < SMOTE_COUNT_OF(shapes); i++) {
        check((Case){shapes[i], 1500, 40, 3, .k = 4, .shortlisted = 3});
        check((Case){shapes[i], 1500, 40, 11, .k = 4, .shortlisted = 9, .excluded = 2});
        check((Case){shapes[i], 600, 20, 3, .k = 4, .shortlisted = 1});
        check((Case){shapes[i], 600, 20, 3, .k = 4, .shortlisted = 400});
    }
}

static void excluded_references_are_never_found(void **state)
{
    const Shape shapes[] = {CLUSTERS, ADJACENT_COPIES, SCATTERED_COPIES, FEW_OUTLIERS};
    const unsigned tenths[] = {3, 9, 10};
    for (size_t i = 0; i < SMOTE_COUNT_OF(shapes); i++)
        for (size_t j = 0; j < SMOTE_COUNT_OF(tenths); j++) {
            check_both_ends((Case){shapes[i], 1100, 20, 9, .k = 5, .excluded = tenths[j]});
            check((Case){shapes[i], 5000, 1, 2, .k = 80, .excluded = tenths[j]});
        }
}

static void check_index(SmoteJob *job, const KnnIndex *index, const Trial *trial)
{
    const Search *search = &trial->search;
    Neighbor *expected = SMOTE_NEW(job, Neighbor, search->k + 1);
    knn_index_search(job, index, search);
    for (size_t query = 0; query < search->queries.count; query++) {
        assert_int_equal(trial->counts[query], brute_force(search, query, expected));
        for (size_t i = 0; i < search->k; i++)
            assert_int_equal(trial->found[query * search->k + i].position, expected[i].position);
    }
}

static void one_index_serves_many_searches(void **state)
{
    SmoteJob *job = smote_job_new(&(SmoteRuntime){.threads = 2}, NULL);
    Trial trial = {0};
    prepare(job, &(Case){ADJACENT_COPIES, 3000, 30, 5, .k = 90, .excluded = 3}, &trial);
    Search *search = &trial.search;
    const KnnIndex *index = knn_index_new(job, search->metric, &search->references, 1000);
    const bool *excluded = search->excluded;
    for (search->k = 1; search->k <= 90; search->k *= 3) {
        search->excluded = search->excluded ? NULL : excluded;
        check_index(job, index, &trial);
    }
    smote_job_free(job);
}

static void every_width(void **state)
{
    const size_t widths[] = {0, 1, 3, 4, 5, 8, 16, 33, 47, 64, 130, 300};
    for (size_t i = 0; i < SMOTE_COUNT_OF(widths); i++)
        check_both_ends((Case){NEAR_LATTICE, 200, 20, widths[i], .k = 3});
    check((Case){CLUSTERS, 20, 3, 16001, .k = 2});
}

/* Enough pairs for the screen to change how many coordinates it looks at, or to give up. */
static void the_screen_adapts(void **state)
{
    check((Case){CORRELATED, 1100, 300, 20, .k = 1});
    check((Case){CORRELATED, 1100, 300, 40, .k = 1, .query_stretch = 1.5});
    check((Case){FAR_CLUSTERS, 1100, 600, 7, .k = 1, .seed = 4});
    check((Case){NEAR_LATTICE, 1100, 12, 140, .k = 2, .query_stretch = 1.5});
}

/* Screens a block of copies of one point, whose first `used` coordinates are `reference`. */
static bool passes_screen(const Kernel *kernel, float query, float reference, size_t used,
                          float radius)
{
    SmoteJob *job = smote_job_new(&(SmoteRuntime){.threads = 1}, NULL);
    float most = kernel->lane_bytes == 2 ? 90 : 127;
    Screen screen = {16, 1, 1, kernel->lane_bytes, most, kernel->unsigned_queries ? most : 0};
    float queries[16] = {0}, references[16] = {0};
    for (size_t i = 0; i < used; i++) {
        queries[i] = query;
        references[i] = reference;
    }
    char *block = SMOTE_NEW(job, char, screen_block_size(&screen));
    RoundingErrors rounding = {0};
    for (size_t lane = 0; lane < BLOCK; lane++)
        screen_pack_point(&screen, references, lane, block, &rounding);

    QueryBatch batch = {.coordinates = queries, .radii = &radius, .width = 16};
    Screener screener = screener_new(job, &screen, kernel, 1);
    uint8_t marks;
    screener_start(&screener, &batch, 1);
    screen_blocks(&screener, &batch, (ScreenedBlocks){block, 1, 0, &rounding}, &(uint16_t){0}, 1,
                  &marks);
    smote_job_free(job);
    return marks;
}

/* Random data comes nowhere near these. */
static void the_screen_holds_in_its_worst_cases(void **state)
{
    for (size_t i = 0; i < SMOTE_COUNT_OF(KERNEL_NAMES); i++) {
        const Kernel *kernel = kernel_named(KERNEL_NAMES[i]);
        if (!kernel)
            continue;
        assert_true(passes_screen(kernel, 0.499F, 0.501F, 16, 0.01F));
        assert_false(passes_screen(kernel, 0, 2, 16, 1));
        for (size_t used = 1; used <= 16; used++) {
            assert_true(passes_screen(kernel, 1000, 1000, used, 0));
            assert_true(passes_screen(kernel, 1000, 1000, used, 200));
            assert_true(passes_screen(kernel, -90, 90, used, 180 * sqrtf((float)used)));
            assert_true(passes_screen(kernel, 90, 40, used, 50 * sqrtf((float)used)));
        }
    }
}

static void every_k_and_too_few_rows(void **state)
{
    const size_t ks[] = {0, 1, 7, 8, 63, 64, 100, 1000}, counts[] = {0, 1, 2, 64, 65};
    for (size_t i = 0; i < SMOTE_COUNT_OF(ks); i++)
        check_both_ends((Case){LATTICE, 1100, 5, 4, .k = ks[i]});
    for (size_t i = 0; i < SMOTE_COUNT_OF(counts); i++) {
        check_both_ends((Case){CLUSTERS, counts[i], 3, 3, .k = 64});
        check((Case){CLUSTERS, 30, counts[i], 3, .k = 2});
    }
}

static void extreme_magnitudes(void **state)
{
    /* Some distances are ordinary, some subnormal or 0, and some at or past overflow. */
    const double pairs[][2] = {{1e300, 1e-300}, {1e-300, 1e300}, {1e-300, 1},    {3e-162, 1},
                               {1e154, 1},      {1e300, 1e300},  {1e-310, 1e300}};
    for (size_t i = 0; i < SMOTE_COUNT_OF(pairs); i++)
        check_both_ends(
            (Case){CLUSTERS, 600, 20, 3, .k = 4, .magnitude = pairs[i][0], .weight = pairs[i][1]});
}

static void queries_from_elsewhere(void **state)
{
    const double stretches[] = {1, 10, 1e3, 1e7, 1e13, 1e200};
    for (size_t i = 0; i < SMOTE_COUNT_OF(stretches); i++)
        check_both_ends((Case){NEAR_LATTICE, 1100, 20, 7, .k = 3, .query_stretch = stretches[i]});
}

static void categories_with_and_without_numbers(void **state)
{
    const uint32_t levels[] = {1, 2, 5, 90, 1000000};
    for (size_t i = 0; i < SMOTE_COUNT_OF(levels); i++) {
        check_both_ends((Case){LATTICE, 700, 20, 0, 6, .k = 5, .levels = levels[i]});
        check_both_ends((Case){LATTICE, 700, 20, 3, 18, .k = 5, .levels = levels[i]});
        check((Case){CLUSTERS, 1500, 20, 1, 2, .k = 5, .levels = levels[i]});
        check((Case){CORRELATED, 1500, 20, 50, 4, .k = 2, .levels = levels[i], .shortlisted = 5});
        check((Case){CLUSTERS, 1500, 40, 0, 3, .k = 3, .levels = levels[i], .excluded = 3});
        check((Case){CLUSTERS, 1500, 40, 0, 3, .k = 3, .levels = levels[i], .shortlisted = 7});
    }
    /* No coordinate is scored; more categories than a byte counts; mismatches of any weight. */
    check((Case){CLUSTERS, 1500, 40, 0, 8, .k = 3, .levels = 90, .even_categories = true});
    check((Case){CLUSTERS, 200, 20, 0, 300, .k = 3, .levels = 1000});
    const double magnitudes[] = {1e-200, 1e-12, 1e-4, 1e4, 1e25, 1e200};
    for (size_t i = 0; i < SMOTE_COUNT_OF(magnitudes); i++)
        check((Case){LATTICE, 900, 20, 2, 3, .k = 3, .levels = 40, .magnitude = magnitudes[i]});
}

static void random_mixtures(void **state)
{
    for (uint64_t seed = 0; seed < 60; seed++) {
        uint64_t draws[12];
        for (size_t i = 0; i < SMOTE_COUNT_OF(draws); i++)
            draws[i] = random_draw(seed, i);
        check((Case){.shape = (Shape)(seed % SHAPES),
                     .references = draws[0] % 1500,
                     .queries = draws[1] % 70,
                     .numbers = draws[2] % 14,
                     .categories = draws[3] % 3 ? 0 : draws[3] % 7,
                     .k = 1 + draws[4] % 12,
                     .levels = 1 + draws[5] % (draws[9] % 2 ? 9 : 600),
                     .excluded = draws[10] % 3 ? 0 : draws[10] % 11,
                     .shortlisted = draws[7] % 4 == 1 ? draws[11] % 20 : 0,
                     .query_stretch = draws[6] % 3 ? 0 : 1.5,
                     .farthest = draws[7] % 4 == 0,
                     .odd_rows = draws[8] % 2,
                     .seed = seed});
    }
}

static void several_threads_and_waves(void **state)
{
    check((Case){CLUSTERS, 300, 1600, 4, .k = 20, .threads = 3});
    check((Case){CORRELATED, 50000, 4, 20, .k = 3, .threads = 4});
    check((Case){CLUSTERS, 2, 270, 4000, .k = 1, .threads = 2});
    /* Nearly all distances tie. */
    check((Case){CLUSTERS, 64, 1100, 0, 12, .k = 30, .levels = 1000000, .threads = 2});
}

/* The tree that a case is given, which lasts as long as the job. */
static const KdTree *tree_for(SmoteJob *job, Case test, KnnAlgorithm algorithm)
{
    Trial trial = {0};
    prepare(job, &test, &trial);
    return knn_index_build(job, &trial.search, algorithm)->tree;
}

static void copies_stay_out_of_the_tree(void **state)
{
    SmoteJob *job = smote_job_new(&(SmoteRuntime){.threads = 1}, NULL);
    const KdTree *tree = tree_for(job, (Case){ADJACENT_COPIES, 7000, 1, 6, .k = 1}, KNN_TREE);
    assert_int_equal(tree->order.cloud.count, 100);
    tree = tree_for(job, (Case){SCATTERED_COPIES, 7000, 1, 6, .k = 1}, KNN_TREE);
    assert_in_range(tree->order.cloud.count, 703, 720);
    smote_job_free(job);
}

static void only_clouds_with_hubs_go_in_shells(void **state)
{
    SmoteJob *job = smote_job_new(&(SmoteRuntime){.threads = 1}, NULL);
    assert_non_null(
        tree_for(job, (Case){FAR_CLUSTERS, 2100, 480, 72, .k = 1}, KNN_TREE)->order.axes);
    assert_null(tree_for(job, (Case){LATTICE, 2100, 480, 72, .k = 1}, KNN_TREE)->order.axes);
    smote_job_free(job);
    check((Case){LATTICE, 2100, 480, 72, .k = 3, .threads = 2});
}

static void tight_clusters_get_trees_of_their_own(void **state)
{
    const Shape shapes[] = {CLUSTERS, TOWNS, FEW_OUTLIERS};
    const size_t clusters[] = {0, 3, 1};
    for (size_t i = 0; i < SMOTE_COUNT_OF(shapes); i++) {
        SmoteJob *job = smote_job_new(&(SmoteRuntime){.threads = 1}, NULL);
        Trial trial = {0};
        prepare(job, &(Case){shapes[i], 8000, 300, 3, .k = 1}, &trial);
        assert_int_equal(knn_index_build(job, &trial.search, KNN_TREE)->cluster_count, clusters[i]);
        smote_job_free(job);
    }
    check((Case){TOWNS, 4000, 400, 3, .k = 3, .threads = 2});
    check((Case){TOWNS, 2500, 260, 2, .k = 3, .excluded = 4, .shortlisted = 50});
    check((Case){TOWNS, 2500, 260, 2, .k = 3, .query_stretch = 1 + 3e-9});
    check((Case){TOWNS, 4000, 260, 2, .k = 3, .odd_rows = true});
    check((Case){FEW_OUTLIERS, 1500, 270, 9, .k = 9});
}

/* Called directly, since an index that keeps so few references is built anew. */
static void a_cluster_with_too_few_references_takes_no_query(void **state)
{
    SmoteJob *job = smote_job_new(&(SmoteRuntime){.threads = 1}, NULL);
    Trial trial = {0};
    prepare(job, &(Case){FEW_OUTLIERS, 1500, 270, 3, .k = 3, .excluded = 10}, &trial);
    bool *excluded = (bool *)trial.search.excluded;
    trial.search.excluded = NULL;
    const TightCluster *cluster = knn_index_build(job, &trial.search, KNN_TREE)->clusters;
    trial.search.excluded = excluded;
    memset(excluded + 10, false, 3);
    assert_int_equal(assign_to_clusters(job, &trial.search, cluster, 1)->count, 0);
    excluded[13] = false;
    assert_int_equal(assign_to_clusters(job, &trial.search, cluster, 1)->count, 267);
    smote_job_free(job);
}

static void wide_points_are_projected_and_ordered_by_pivots(void **state)
{
    SmoteJob *job = smote_job_new(&(SmoteRuntime){.threads = 1}, NULL);
    Trial trial = {0};
    prepare(job, &(Case){TOPICS, 2100, 2100, 262, 2, .k = 3, .levels = 50}, &trial);
    const KnnIndex *index = knn_index_build(job, &trial.search, KNN_ROTATED_TREE);
    assert_non_null(index->tree->pivots);
    assert_int_equal(index->tree->embedding->rotation->axes, 128);
    trial.search.queries.count = 150;
    check_index(job, index, &trial);
    smote_job_free(job);
    check_both_ends((Case){TOPICS, 300, 20, 262, .k = 3});
}

static void only_categories_of_many_values_are_searched_by_value(void **state)
{
    SmoteJob *job = smote_job_new(&(SmoteRuntime){.threads = 1}, NULL);
    Trial few = {0}, many = {0};
    prepare(job, &(Case){CLUSTERS, 20000, 20000, 2, 3, .k = 3, .levels = 10}, &few);
    assert_null(choose_by_value(job, &few.search, 20000));
    prepare(job, &(Case){CLUSTERS, 20000, 20000, 2, 3, .k = 3, .levels = 3000}, &many);
    const bool *chosen = choose_by_value(job, &many.search, 20000);
    assert_non_null(chosen);
    assert_memory_equal(chosen, ((bool[]){false, true, true}), 3 * sizeof *chosen);

    knn_index_search(job, knn_index_new(job, many.search.metric, &many.search.references, 20000),
                     &many.search);
    for (size_t query = 0; query < 20000; query += 200) {
        Neighbor expected[4] = {0};
        assert_int_equal(brute_force(&many.search, query, expected), many.counts[query]);
        for (size_t i = 0; i < 3; i++)
            assert_int_equal(many.found[query * 3 + i].position, expected[i].position);
    }
    smote_job_free(job);
}

static void only_correlated_columns_are_rotated(void **state)
{
    SmoteJob *job = smote_job_new(&(SmoteRuntime){.threads = 1}, NULL);
    assert_non_null(tree_for(job, (Case){CORRELATED, 1000, 1, 20, .k = 1}, KNN_ROTATED_TREE)
                        ->embedding->rotation);
    assert_null(
        tree_for(job, (Case){LATTICE, 1000, 1, 20, .k = 1}, KNN_ROTATED_TREE)->embedding->rotation);
    smote_job_free(job);
}

static bool cancel_in_phase(SmoteJob *job, const SmoteProgress *progress)
{
    Trial *trial = smote_job_owner(job);
    return strstr(progress->phase, trial->phase_to_cancel) && trial->polls++ > 0;
}

static void check_cancel(KnnAlgorithm method, const char *phase)
{
    Trial trial = {.method = method, .phase_to_cancel = phase};
    SmoteJob *job = smote_job_new(&(SmoteRuntime){.threads = 2, .poll = cancel_in_phase}, &trial);
    prepare(job, &(Case){LATTICE, 300000, 300000, 8, .k = 1}, &trial);
    const SmoteError *error = smote_try(job, run, &trial);
    assert_non_null(error);
    assert_int_equal(error->status, SMOTE_INTERRUPTED);
    assert_true(trial.visits < trial.search.queries.count);
    smote_job_free(job);
}

static void a_cancel_stops_every_phase(void **state)
{
    check_cancel(KNN_TREE, "indexing");
    check_cancel(KNN_TREE, "searching");
    check_cancel(KNN_BRUTE_FORCE, "searching");
}

static void an_unknown_kernel_is_refused(void **state)
{
    SmoteJob *job = smote_job_new(&(SmoteRuntime){.threads = 1}, NULL);
    Trial trial = {0};
    prepare(job, &(Case){CLUSTERS, 3, 3, 1, .k = 1}, &trial);
    setenv("SMOTE_KERNEL", kernel_named("neon") ? "avx2" : "neon", 1);
    const SmoteError *error = smote_try(job, run, &trial);
    unsetenv("SMOTE_KERNEL");
    assert_non_null(error);
    assert_non_null(strstr(error->message, "SMOTE_KERNEL"));
    assert_non_null(strstr(error->remedy, "portable"));
    smote_job_free(job);
}

static void the_kernel_of_this_build_runs(void **state)
{
#if defined(SMOTE_EMULATE_AVX512)
    assert_non_null(kernel_named("avx512"));
#elif defined(__aarch64__)
    assert_non_null(kernel_named("neon"));
#endif
    assert_non_null(kernel_named("portable"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_kernel_of_this_build_runs),
        cmocka_unit_test(an_unknown_kernel_is_refused),
        cmocka_unit_test(distance_matches_a_worked_example),
        cmocka_unit_test(every_shape_of_data),
        cmocka_unit_test(shortlists_are_ranked_exactly),
        cmocka_unit_test(excluded_references_are_never_found),
        cmocka_unit_test(one_index_serves_many_searches),
        cmocka_unit_test(every_width),
        cmocka_unit_test(the_screen_adapts),
        cmocka_unit_test(the_screen_holds_in_its_worst_cases),
        cmocka_unit_test(every_k_and_too_few_rows),
        cmocka_unit_test(extreme_magnitudes),
        cmocka_unit_test(queries_from_elsewhere),
        cmocka_unit_test(categories_with_and_without_numbers),
        cmocka_unit_test(random_mixtures),
        cmocka_unit_test(several_threads_and_waves),
        cmocka_unit_test(copies_stay_out_of_the_tree),
        cmocka_unit_test(only_clouds_with_hubs_go_in_shells),
        cmocka_unit_test(tight_clusters_get_trees_of_their_own),
        cmocka_unit_test(a_cluster_with_too_few_references_takes_no_query),
        cmocka_unit_test(wide_points_are_projected_and_ordered_by_pivots),
        cmocka_unit_test(only_categories_of_many_values_are_searched_by_value),
        cmocka_unit_test(only_correlated_columns_are_rotated),
        cmocka_unit_test(a_cancel_stops_every_phase),
    };
    cmocka_set_message_output(CM_OUTPUT_TAP);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
