#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "models/bins.h"
#include "models/components.h"
#include "models/metrics.h"
#include "support/memory.h"
#include "support/random.h"

static const Model *const KINDS[] = {&LOGISTIC_MODEL, &FOREST_MODEL, &BOOSTING_MODEL};

typedef struct Problem {
    SmoteJob *job;
    double *numbers;
    uint32_t *codes, *classes;
    Examples train;
    Inputs test;
} Problem;

static SmoteJob *job_with(int threads)
{
    return smote_job_new(&(SmoteRuntime){.threads = threads}, NULL);
}

/* Three numbers and two categories. The first of each hints at the class; the rest are noise. */
static Problem make_problem(size_t train_rows, size_t test_rows, uint32_t class_count)
{
    SmoteJob *job = job_with(1);
    size_t count = train_rows + test_rows;
    Problem problem = {.job = job,
                       .numbers = SMOTE_NEW(job, double, 3 * count),
                       .codes = SMOTE_NEW(job, uint32_t, 2 * count),
                       .classes = SMOTE_NEW(job, uint32_t, count)};
    uint32_t *rows = SMOTE_NEW(job, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t c = problem.classes[i] = i % class_count;
        rows[i] = i;
        for (size_t j = 0; j < 3; j++)
            problem.numbers[3 * (size_t)i + j] =
                random_unit(random_draw(j, i)) + (j == 0 ? 0.5 * c : 0);
        problem.codes[2 * (size_t)i] = (uint32_t)random_below(random_draw(3, i), 4) + c;
        problem.codes[2 * (size_t)i + 1] = (uint32_t)random_below(random_draw(4, i), 2);
    }
    Points points = {problem.numbers, problem.codes, rows, train_rows};
    problem.train = (Examples){{points, 3, 2}, problem.classes, class_count, NULL};
    points.rows += train_rows;
    points.count = test_rows;
    problem.test = (Inputs){points, 3, 2};
    return problem;
}

static double *scores_of(const Problem *problem, const Model *kind)
{
    return model_scores(problem->job, kind, &problem->train, &problem->test, 0);
}

static size_t score_bytes(const Problem *problem)
{
    return problem->test.points.count * problem->train.class_count * sizeof(double);
}

static void assert_near(double value, double expected, double tolerance)
{
    if (!(fabs(value - expected) <= tolerance))
        fail_msg("%.17g is not within %g of %.17g", value, tolerance, expected);
}

static void all_models_learn_and_give_probabilities(void **state)
{
    for (uint32_t class_count = 2; class_count <= 4; class_count++) {
        Problem problem = make_problem(600, 300, class_count);
        for (size_t k = 0; k < SMOTE_COUNT_OF(KINDS); k++) {
            Predictions predictions = {scores_of(&problem, KINDS[k]), problem.classes + 600, 300,
                                       class_count};
            double measures[MEASURE_COUNT], total = 0;
            metrics_measure(problem.job, &predictions, NULL, EVERY_CLASS, measures);
            assert_true(measures[MEASURE_ROC_AUC] > 0.87);
            for (size_t i = 0; i < (size_t)300 * class_count; i++)
                total += predictions.scores[i];
            assert_near(total, 300, 1e-3);
        }
        smote_job_free(problem.job);
    }
}

/* Intercepts are not penalised, so at the optimum each class's scores add up to its size. */
static void logistic_regression_reaches_its_optimum(void **state)
{
    const size_t sizes[] = {7, 1000, 40000};
    for (size_t s = 0; s < SMOTE_COUNT_OF(sizes); s++) {
        Problem problem = make_problem(sizes[s], 0, 3);
        problem.test = problem.train.inputs;
        const double *scores = scores_of(&problem, &LOGISTIC_MODEL);
        double excess = 0;
        for (size_t i = 0; i < sizes[s]; i++)
            excess += scores[3 * i] - (problem.classes[i] == 0);
        assert_near(excess / (double)sizes[s], 0, 1e-5);
        smote_job_free(problem.job);
    }
}

/* With x = -1 and 1 the weight solves w = 2 (1 - p), where p = 1 / (1 + exp(-w)). */
static void logistic_regression_has_a_penalty_of_one(void **state)
{
    Problem problem = make_problem(2, 0, 2);
    problem.train.inputs.numbers = 1;
    problem.train.inputs.categories = 0;
    problem.test = problem.train.inputs;
    double p = scores_of(&problem, &LOGISTIC_MODEL)[3];
    assert_near(log(p / (1 - p)), 2 * (1 - p), 1e-4);
    smote_job_free(problem.job);
}

static void threads_change_no_score(void **state)
{
    for (size_t k = 0; k < SMOTE_COUNT_OF(KINDS); k++) {
        Problem problem = make_problem(KINDS[k] == &LOGISTIC_MODEL ? 120000 : 2000, 200, 3);
        SmoteJob *job = job_with(4);
        assert_memory_equal(scores_of(&problem, KINDS[k]),
                            model_scores(job, KINDS[k], &problem.train, &problem.test, 0),
                            score_bytes(&problem));
        smote_job_free(job);
        smote_job_free(problem.job);
    }
}

static void test_rows_do_not_affect_each_other(void **state)
{
    for (size_t k = 0; k < SMOTE_COUNT_OF(KINDS); k++) {
        Problem problem = make_problem(500, 200, 2);
        const double *among_many = scores_of(&problem, KINDS[k]);
        problem.test.points.count = 3;
        assert_memory_equal(among_many, scores_of(&problem, KINDS[k]), score_bytes(&problem));
        smote_job_free(problem.job);
    }
}

static void units_and_codes_change_no_score(void **state)
{
    for (size_t k = 0; k < SMOTE_COUNT_OF(KINDS); k++) {
        Problem problem = make_problem(300, 100, 2);
        const double *before = scores_of(&problem, KINDS[k]);
        for (size_t i = 0; i < 400; i++) {
            problem.numbers[3 * i] *= 0x1p1022;
            problem.numbers[3 * i + 1] *= 0x1p-900;
            problem.codes[2 * i] = ~problem.codes[2 * i];
            problem.codes[2 * i + 1] = !problem.codes[2 * i + 1];
        }
        assert_memory_equal(before, scores_of(&problem, KINDS[k]), score_bytes(&problem));
        smote_job_free(problem.job);
    }
}

static void strange_test_rows_and_absent_classes_are_scored(void **state)
{
    for (size_t k = 0; k < SMOTE_COUNT_OF(KINDS); k++) {
        Problem problem = make_problem(600, 2, 2);
        for (size_t i = 0; i < 602; i++) {
            problem.classes[i] *= 2;
            problem.numbers[3 * i + 2] = i < 600 ? 0 : 1e308;
            problem.codes[2 * i] = (uint32_t)i;
        }
        problem.train.class_count = 3;
        problem.numbers[1800] = -1e308;
        problem.numbers[1803] = 1e308;
        problem.codes[1201] = 99;
        const double *scores = scores_of(&problem, KINDS[k]);
        assert_true(scores[0] > 0.5 && scores[5] > 0.5);
        assert_true(scores[1] == 0 && scores[4] == 0);
        smote_job_free(problem.job);
    }
}

static void class_weights_make_an_uninformed_model_impartial(void **state)
{
    Problem problem = make_problem(1000, 1, 2);
    for (size_t i = 0; i < 1001; i++) {
        problem.classes[i] = i % 10 == 0;
        problem.numbers[3 * i] = problem.numbers[3 * i + 1] = problem.numbers[3 * i + 2] = 1;
    }
    problem.train.inputs.categories = problem.test.categories = 0;
    for (size_t k = 0; k < SMOTE_COUNT_OF(KINDS); k++) {
        Exercise both[] = {{.train = problem.train, .test = problem.test},
                           {.train = problem.train, .test = problem.test, .balance_classes = true}};
        model_run(problem.job, KINDS[k], both, 2, 0);
        assert_near(both[0].scores[1], 0.1, 0.01);
        assert_near(both[1].scores[1], 0.5, 0.01);
    }
    smote_job_free(problem.job);
}

static void fits_side_by_side_equal_those_made_alone(void **state)
{
    Problem problem = make_problem(900, 100, 2);
    SmoteJob *job = job_with(3);
    Exercise exercises[5];
    for (size_t i = 0; i < 5; i++) {
        exercises[i] = (Exercise){.train = problem.train, .test = problem.test};
        exercises[i].train.inputs.points.count -= 150 * i;
    }
    model_run(job, &BOOSTING_MODEL, exercises, 5, 0);
    for (size_t i = 0; i < 5; i++) {
        problem.train = exercises[i].train;
        assert_memory_equal(exercises[i].scores, scores_of(&problem, &BOOSTING_MODEL),
                            score_bytes(&problem));
    }
    smote_job_free(job);
    smote_job_free(problem.job);
}

/* The sum of squared errors of each row's target from the mean of its leaf. */
static double tree_error(SmoteJob *job, const BinnedRows *inputs, const double *values,
                         TreeLimits limits)
{
    uint32_t *rows = SMOTE_NEW(job, uint32_t, inputs->rows);
    for (uint32_t i = 0; i < inputs->rows; i++)
        rows[i] = i;
    DecisionTree tree = tree_grow(tree_builder_new(job, inputs->rows, inputs->columns, 1, &limits),
                                  &(TreeTraining){inputs, {1, values, NULL}, rows, inputs->rows, 0},
                                  &(Pace){job, 0, 0});
    double error = 0;
    for (size_t i = 0; i < inputs->rows; i++) {
        const TreeNode *leaf = tree_leaf(&tree, inputs->bins + rows[i] * inputs->columns);
        assert_in_range(i, leaf->first, leaf->first + leaf->count - 1);
        assert_true(leaf->count >= limits.leaf_rows);
        error += pow(values[2 * (size_t)rows[i] + 1] - leaf->mean, 2);
    }
    return error;
}

/* With room for every leaf, subtracting histograms must find the splits that building each does. */
static void both_ways_of_growing_a_tree_agree(void **state)
{
    SmoteJob *job = job_with(1);
    for (size_t columns = 1; columns <= 18; columns++) {
        const size_t rows = 300 * columns;
        uint8_t *bins = SMOTE_NEW(job, uint8_t, rows * columns);
        double *values = SMOTE_NEW(job, double, 2 * rows);
        for (size_t i = 0; i < rows * columns; i++)
            bins[i] =
                (uint8_t)random_below(random_draw(columns, i), i % columns % 2 ? 7 : BIN_COUNT);
        for (size_t i = 0; i < rows; i++) {
            values[2 * i] = 1;
            values[2 * i + 1] = random_unit(random_draw(0, i)) + bins[(i + 1) * columns - 1] % 3;
        }
        BinnedRows inputs = {
            .bins = bins, .rows = rows, .columns = columns, .unordered_columns = columns / 4};
        double error = tree_error(job, &inputs, values, (TreeLimits){.leaf_rows = 40});
        assert_near(
            tree_error(job, &inputs, values, (TreeLimits){.leaves = rows / 40, .leaf_rows = 40}),
            error, 1e-6);
        assert_true(tree_error(job, &inputs, values, (TreeLimits){.leaves = 3, .leaf_rows = 40}) >
                    error);
    }
    smote_job_free(job);
}

static void measures_match_a_worked_example(void **state)
{
    SmoteJob *job = job_with(1);
    const double scores[] = {0.9, 0.1, 0.5, 0.5, 0.3, 0.7, 0.5, 0.5, 0.2, 0.8};
    const uint32_t truth[] = {0, 0, 0, 1, 1};
    const double expected[MEASURE_COUNT] = {0.6,  7.0 / 12, 0.5,   0.5,    0.5,
                                            0.75, 0.75,     0.208, 1.0 / 6};
    double measures[MEASURE_COUNT];
    metrics_measure(job, &(Predictions){scores, truth, 5, 2}, NULL, 1, measures);
    for (int i = 0; i < MEASURE_COUNT; i++)
        assert_near(measures[i], expected[i], 1e-15);
    smote_job_free(job);
}

static void area_is_the_share_of_pairs_in_order(void **state)
{
    SmoteJob *job = job_with(1);
    for (uint64_t seed = 0; seed < 50; seed++) {
        double scores[60], in_order = 0, pairs = 0;
        uint32_t truth[60];
        for (size_t i = 0; i < 60; i++) {
            scores[i] = (double)random_below(random_draw(seed, i), 1 + seed);
            truth[i] = i < 2 ? i : random_below(random_draw(~seed, i), 3) > 0;
        }
        for (size_t i = 0; i < 60; i++) {
            for (size_t j = 0; j < 60 && truth[i] == 0; j++) {
                pairs += truth[j];
                in_order += truth[j] * ((scores[i] > scores[j]) + 0.5 * (scores[i] == scores[j]));
            }
        }
        Roc roc = metrics_roc(job, &(Predictions){scores, truth, 60, 1}, 0);
        assert_near(roc.area, in_order / pairs, 1e-15);
        RocPoint last = roc.points[roc.count - 1];
        assert_true(last.false_rate == 1 && last.true_rate == 1);
    }
    smote_job_free(job);
}

static void components_are_uncorrelated_and_hold_their_share(void **state)
{
    Problem problem = make_problem(1000, 0, 2);
    Inputs inputs = problem.train.inputs;
    inputs.categories = 0;
    for (size_t i = 0; i < 1000; i++)
        problem.numbers[3 * i + 1] = -5 * problem.numbers[3 * i];
    Components components = components_learn(problem.job, &inputs);
    const double *xy = components_project(problem.job, &components, &inputs);
    double xx = 0, yy = 0, cross = 0;
    for (size_t i = 0; i < 1000; i++) {
        xx += xy[2 * i] * xy[2 * i] / 1000;
        yy += xy[2 * i + 1] * xy[2 * i + 1] / 1000;
        cross += xy[2 * i] * xy[2 * i + 1] / 1000;
    }
    assert_near(xx, 2, 0.01);
    assert_near(xx + yy, 3, 1e-4);
    assert_near(cross, 0, 1e-3);
    assert_near(components.shares[0], xx / 3, 1e-4);
    smote_job_free(problem.job);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_models_learn_and_give_probabilities),
        cmocka_unit_test(logistic_regression_reaches_its_optimum),
        cmocka_unit_test(logistic_regression_has_a_penalty_of_one),
        cmocka_unit_test(threads_change_no_score),
        cmocka_unit_test(test_rows_do_not_affect_each_other),
        cmocka_unit_test(units_and_codes_change_no_score),
        cmocka_unit_test(strange_test_rows_and_absent_classes_are_scored),
        cmocka_unit_test(class_weights_make_an_uninformed_model_impartial),
        cmocka_unit_test(fits_side_by_side_equal_those_made_alone),
        cmocka_unit_test(both_ways_of_growing_a_tree_agree),
        cmocka_unit_test(measures_match_a_worked_example),
        cmocka_unit_test(area_is_the_share_of_pairs_in_order),
        cmocka_unit_test(components_are_uncorrelated_and_hold_their_share),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
