/* Sorting, hashing, numbers as text, memory and threads. */
#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "support/hash_index.h"
#include "support/memory.h"
#include "support/random.h"
#include "support/sort.h"
#include "support/text.h"
#include "support/threads.h"

enum {
    MEGABYTE = 1 << 20,
    THREADS = 4,
    TASKS = 5000
};

/* What the tasks of one job share. */
typedef struct Work {
    SmoteJob *job;
    atomic_int runs[TASKS], running;
    int cancel_at; /* the job is cancelled once this many tasks run at once; 0 for never */
} Work;

static bool poll_work(SmoteJob *job, const SmoteProgress *progress)
{
    (void)progress;
    Work *work = smote_job_owner(job);
    return work->cancel_at > 0 && work->running == work->cancel_at;
}

static int start_job(void **state)
{
    Work *work = *state = test_calloc(1, sizeof *work);
    SmoteRuntime runtime = {.threads = THREADS, .memory_limit = 8 * MEGABYTE, .poll = poll_work};
    work->job = smote_job_new(&runtime, work);
    return 0;
}

static SmoteJob *job_of(void **state)
{
    return ((Work *)*state)->job;
}

static int end_job(void **state)
{
    smote_job_free(job_of(state));
    test_free(*state);
    return 0;
}

static void sorting_is_stable_whichever_bits_differ(void **state)
{
    static const uint64_t MASKS[] = {UINT64_MAX, 0, 7, UINT64_C(7) << 61, 0x8000100000400001};
    static const size_t COUNTS[] = {0, 1, 24, 25, 1000, 70000};
    SmoteJob *job = job_of(state);
    uint64_t *keys = SMOTE_NEW(job, uint64_t, 70000);
    uint32_t *items = SMOTE_NEW(job, uint32_t, 70000);
    for (size_t run = 0; run < SMOTE_COUNT_OF(MASKS) * SMOTE_COUNT_OF(COUNTS); run++) {
        uint64_t mask = MASKS[run % SMOTE_COUNT_OF(MASKS)];
        size_t count = COUNTS[run / SMOTE_COUNT_OF(MASKS)];
        for (uint32_t i = 0; i < count; i++) {
            keys[i] = random_draw(run, i) & mask;
            items[i] = i;
        }
        sort_by_key(job, keys, items, count);
        for (size_t i = 0; i < count; i++) {
            assert_true(items[i] < count && keys[i] == (random_draw(run, items[i]) & mask));
            assert_true(i == 0 || keys[i - 1] < keys[i] ||
                        (keys[i - 1] == keys[i] && items[i - 1] < items[i]));
        }
    }
}

static void sort_keys_order_as_doubles_do(void **state)
{
    (void)state;
    static const double RISING[] = {-INFINITY, -DBL_MAX, -1, -5e-324, 0, 5e-324, 1, INFINITY};
    for (size_t i = 1; i < SMOTE_COUNT_OF(RISING); i++)
        assert_true(sort_key_of(RISING[i - 1]) < sort_key_of(RISING[i]));
    assert_true(sort_key_of(-0.0) == sort_key_of(0));
}

static void an_index_numbers_hashes_as_they_come(void **state)
{
    SmoteJob *job = job_of(state);
    HashIndex index = {0};
    assert_int_equal(hash_index_find(&index, 0), HASH_ABSENT);
    for (int pass = 0; pass < 2; pass++)
        for (uint64_t i = 0; i < 20000; i++)
            assert_int_equal(hash_index_add(job, &index, i ? random_draw(1, i) : 0), i);
    for (uint64_t i = 1; i < 20000; i++) {
        assert_int_equal(hash_index_find(&index, random_draw(1, i)), i);
        assert_int_equal(hash_index_find(&index, random_draw(2, i)), HASH_ABSENT);
    }
    hash_index_clear(job, &index);
    assert_int_equal(hash_index_add(job, &index, random_draw(1, 5)), 0);
}

static void assert_reads_back(const SmoteJob *job, double real)
{
    char text[SMOTE_NUMBER_CAPACITY];
    size_t length = smote_print_real(real, text);
    assert_int_equal(length, strlen(text));
    double read = smote_parse_real(job, text);
    assert_memory_equal(&read, &real, sizeof real);
}

static void doubles_read_back_exactly(void **state)
{
    static const double EDGES[] = {0, -0.0, DBL_MAX, -DBL_MIN, 5e-324, 1e15, 1e22, 1e23, 0x1p53};
    SmoteJob *job = job_of(state);
    for (size_t i = 0; i < SMOTE_COUNT_OF(EDGES); i++)
        assert_reads_back(job, EDGES[i]);
    for (uint64_t i = 0; i < 30000; i++) {
        uint64_t bits = random_draw(1, i);
        double real, decimal = (double)(bits >> (10 + i % 50)) / pow(10, (double)(i % 23));
        memcpy(&real, &bits, sizeof real);
        assert_reads_back(job, isfinite(real) ? real : 1);
        assert_reads_back(job, decimal);
        assert_reads_back(job, nextafter(decimal, INFINITY));
    }
}

static void numbers_print_plainly(void **state)
{
    char text[SMOTE_NUMBER_CAPACITY];
    smote_print_real(71.2833, text);
    assert_string_equal(text, "71.2833");
    smote_print_integer(INT64_MIN, text);
    assert_string_equal(text, "-9223372036854775808");
}

static void a_long_quotation_is_cut_between_characters(void **state)
{
    SmoteJob *job = job_of(state);
    SmoteText text = smote_text(job);
    for (int i = 0; i < 100; i++)
        smote_append(&text, "€");
    assert_string_equal(smote_quote(job, text.bytes, text.size),
                        smote_format(job, "\"%.78s...\"", text.bytes));
}

static void take_five_megabytes(SmoteJob *job, void *unused)
{
    (void)unused;
    smote_alloc(job, 5, MEGABYTE);
}

static void take_more_than_can_be_counted(SmoteJob *job, void *unused)
{
    (void)unused;
    smote_alloc(job, SIZE_MAX / 2 + 2, 2);
}

static void a_release_frees_what_is_younger_than_its_mark(void **state)
{
    SmoteJob *job = job_of(state);
    char *older = SMOTE_NEW(job, char, 1);
    older[0] = 7;
    SmoteMark mark = smote_mark(job);
    assert_null(smote_try(job, take_five_megabytes, NULL));
    SMOTE_RESERVE(job, older, MEGABYTE);
    assert_int_equal(smote_try(job, take_five_megabytes, NULL)->status, SMOTE_OVER_MEMORY_LIMIT);

    smote_release(job, mark);
    assert_null(smote_try(job, take_five_megabytes, NULL));
    assert_true(older[0] == 7 && older[MEGABYTE - 1] == 0 && (uintptr_t)older % 64 == 0);
    assert_non_null(smote_try(job, take_more_than_can_be_counted, NULL));
}

/* In a job that is to be cancelled, a task ends only when it is told to stop. */
static void run_task(void *context, size_t task, int worker)
{
    Work *work = context;
    work->runs[task] += worker < THREADS;
    work->running++;
    while (work->cancel_at > 0 && !smote_stopping(work->job, worker))
        continue;
    work->running--;
}

static void run_tasks(SmoteJob *job, void *work)
{
    smote_parallel(job, THREADS, TASKS, run_task, work);
}

static void every_task_runs_once(void **state)
{
    Work *work = *state;
    assert_null(smote_try(work->job, run_tasks, work));
    for (size_t task = 0; task < TASKS; task++)
        assert_int_equal(work->runs[task], 1);
    assert_int_equal(smote_workers(work->job, 1e3), 1);
    assert_int_equal(smote_workers(work->job, 1e12), THREADS);
}

static void a_cancel_stops_and_joins_every_worker(void **state)
{
    Work *work = *state;
    work->cancel_at = THREADS;
    assert_int_equal(smote_try(work->job, run_tasks, work)->status, SMOTE_INTERRUPTED);
    assert_int_equal(work->running, 0);
    for (size_t task = 0; task < TASKS; task++)
        assert_int_equal(work->runs[task], task < THREADS);
}

static void keep_notice(SmoteJob *job, const char *message)
{
    smote_append_format(smote_job_owner(job), "%s;", message);
}

static void notices_neither_repeat_nor_flood(void **state)
{
    SmoteText heard = smote_text(job_of(state));
    SmoteJob *job = smote_job_new(&(SmoteRuntime){.threads = 1, .notice = keep_notice}, &heard);
    for (int i = 0; i < 100; i++)
        smote_notice(job, "%d", i / 2);
    smote_job_free(job);
    assert_string_equal(heard.bytes, "0;1;2;3;4;5;6;7;8;9;further notices are left out;");
}

#define JOB_TEST(name) cmocka_unit_test_setup_teardown(name, start_job, end_job)

int main(void)
{
    const struct CMUnitTest tests[] = {
        JOB_TEST(sorting_is_stable_whichever_bits_differ),
        JOB_TEST(sort_keys_order_as_doubles_do),
        JOB_TEST(an_index_numbers_hashes_as_they_come),
        JOB_TEST(doubles_read_back_exactly),
        JOB_TEST(numbers_print_plainly),
        JOB_TEST(a_long_quotation_is_cut_between_characters),
        JOB_TEST(a_release_frees_what_is_younger_than_its_mark),
        JOB_TEST(every_task_runs_once),
        JOB_TEST(notices_neither_repeat_nor_flood),
        JOB_TEST(a_cancel_stops_and_joins_every_worker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
