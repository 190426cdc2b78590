/* k-means and the support vector machine, on points whose answer is known. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "models/kmeans.h"
#include "models/svm.h"
#include "models/svm_rbf.h"
#include "support/gaussian.h"
#include "support/memory.h"

static const double WEIGHTS[] = {1, 1};
static const Metric METRIC = {.numbers = 2, .categories = 1, .weights = WEIGHTS, .mismatch = 1};

/* Standard normal points in the plane, each with one category. A test then moves them. */
typedef struct Cloud {
    SmoteJob *job;
    double *numbers;
    uint32_t *codes;
    Points points;
} Cloud;

static bool cancel_at_once(SmoteJob *job, const SmoteProgress *progress)
{
    return *(bool *)smote_job_owner(job);
}

static Cloud cloud_new(size_t count, bool *cancelled)
{
    SmoteRuntime runtime = {.threads = 2, .poll = cancelled ? cancel_at_once : NULL};
    SmoteJob *job = smote_job_new(&runtime, cancelled);
    Cloud cloud = {job, SMOTE_NEW(job, double, 2 * count),
                   .codes = SMOTE_NEW(job, uint32_t, count)};
    uint32_t *rows = SMOTE_NEW(job, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        rows[i] = i;
    for (size_t i = 0; i < 2 * count; i++)
        cloud.numbers[i] = random_gaussian(random_draw(1, i));
    cloud.points = (Points){cloud.numbers, cloud.codes, rows, count};
    return cloud;
}

static Points part_of(const Cloud *cloud, size_t first, size_t end)
{
    return (Points){cloud->numbers, cloud->codes, cloud->points.rows + first, end - first};
}

/* Row i belongs to blob i % blobs, and so must all of its cluster. */
static void check_blobs(const Cloud *cloud, size_t blobs, uint64_t stream)
{
    const Points *clusters = kmeans(cloud->job, &METRIC, &cloud->points, blobs, stream);
    for (const Points *cluster = clusters; cluster < clusters + blobs; cluster++) {
        assert_int_equal(cluster->count, cloud->points.count / blobs);
        for (size_t i = 0; i < cluster->count; i++)
            assert_int_equal(cluster->rows[i] % blobs, cluster->rows[0] % blobs);
    }
}

static void kmeans_finds_every_blob(void **state)
{
    const size_t cases[][2] = {{1, 10}, {3, 3000}, {8, 30}, {200, 5}};
    for (size_t c = 0; c < SMOTE_COUNT_OF(cases); c++) {
        size_t blobs = cases[c][0];
        Cloud cloud = cloud_new(blobs * cases[c][1], NULL);
        for (size_t i = 0; i < cloud.points.count; i++) {
            size_t column = i % blobs % 15, line = i % blobs / 15;
            cloud.numbers[2 * i] += 500 * (double)column;
            cloud.numbers[2 * i + 1] += 500 * (double)line;
        }
        for (uint64_t stream = 0; stream < 5; stream++)
            check_blobs(&cloud, blobs, stream);
        smote_job_free(cloud.job);
    }
}

static void kmeans_parts_categories(void **state)
{
    Cloud cloud = cloud_new(120, NULL);
    for (size_t i = 0; i < 120; i++) {
        cloud.numbers[2 * i] /= 1000;
        cloud.numbers[2 * i + 1] /= 1000;
        cloud.codes[i] = i % 6 * 1000;
    }
    check_blobs(&cloud, 6, 0);
    smote_job_free(cloud.job);
}

static void equal_points_still_fill_every_cluster(void **state)
{
    Cloud cloud = cloud_new(100, NULL);
    for (size_t i = 0; i < 200; i++)
        cloud.numbers[i] = i < 40;
    for (size_t count = 1; count <= 100; count += 11) {
        const Points *clusters = kmeans(cloud.job, &METRIC, &cloud.points, count, 0);
        size_t seen[100] = {0};
        for (size_t cluster = 0; cluster < count; cluster++) {
            assert_true(clusters[cluster].count > 0);
            for (size_t i = 0; i < clusters[cluster].count; i++)
                seen[clusters[cluster].rows[i]]++;
        }
        for (size_t i = 0; i < 100; i++)
            assert_int_equal(seen[i], 1);
    }
    smote_job_free(cloud.job);
}

static void the_kernel_is_gaussian(void **state)
{
    Cloud cloud = cloud_new(70, NULL);
    for (size_t i = 0; i < 70; i++) {
        cloud.numbers[2 * i] = 1e9 + cloud.numbers[2 * i] * (i % 10 == 9 ? 100 : 1);
        cloud.codes[i] = i % 3;
    }
    RbfPoints points = rbf_points(cloud.job, &METRIC, 0.7, &cloud.points, cloud.numbers);
    const float *matrix = rbf_matrix(&points);
    for (size_t i = 0; i < 70; i++) {
        for (size_t j = 0; j < 70; j++) {
            double exact = exp(-0.7 * knn_distance(&METRIC, &cloud.points, i, &cloud.points, j));
            assert_true(fabs(matrix[i * rbf_padded(70) + j] - exact) < 2e-5);
        }
    }
    smote_job_free(cloud.job);
}

/* The classes are shifted copies of one normal, so the boundary is the line x = 0. */
static void check_support(size_t each)
{
    Cloud cloud = cloud_new(2 * each, NULL);
    for (size_t i = 0; i < 2 * each; i++)
        cloud.numbers[2 * i] += i < each ? 2.5 : -2.5;
    bool *support = SMOTE_NEW(cloud.job, bool, 2 * each);
    SvmProblem problem = {&METRIC, 0.02, part_of(&cloud, 0, each), part_of(&cloud, each, 2 * each),
                          0};
    svm_mark_support(cloud.job, &problem, support);
    size_t near = 0;
    for (size_t i = 0; i < 2 * each; i++) {
        bool is_near = i < each && cloud.numbers[2 * i] < 0.15;
        if (is_near || i >= each || cloud.numbers[2 * i] > 1.5)
            assert_int_equal(support[i], is_near);
        near += is_near;
    }
    assert_true(near > 0);
    smote_job_free(cloud.job);
}

static void the_support_is_at_the_boundary(void **state)
{
    check_support(1000);
}

static void so_is_that_of_points_outside_the_sample(void **state)
{
    check_support(SVM_MOST_FITTED);
}

static void run_kmeans(SmoteJob *job, void *cloud)
{
    kmeans(job, &METRIC, &((Cloud *)cloud)->points, 5000, 0);
}

static void run_svm(SmoteJob *job, void *cloud)
{
    SvmProblem problem = {&METRIC, 1, part_of(cloud, 0, 9000), part_of(cloud, 9000, 20000), 0};
    svm_mark_support(job, &problem, SMOTE_NEW(job, bool, 20000));
}

static void both_can_be_cancelled(void **state)
{
    for (int model = 0; model < 2; model++) {
        bool cancelled = false;
        Cloud cloud = cloud_new(20000, &cancelled);
        cancelled = true;
        const SmoteError *error = smote_try(cloud.job, model ? run_svm : run_kmeans, &cloud);
        assert_true(error && error->status == SMOTE_INTERRUPTED);
        smote_job_free(cloud.job);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kmeans_finds_every_blob),
        cmocka_unit_test(kmeans_parts_categories),
        cmocka_unit_test(equal_points_still_fill_every_cluster),
        cmocka_unit_test(the_kernel_is_gaussian),
        cmocka_unit_test(the_support_is_at_the_boundary),
        cmocka_unit_test(so_is_that_of_points_outside_the_sample),
        cmocka_unit_test(both_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
