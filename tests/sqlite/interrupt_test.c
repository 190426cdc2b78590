/* Stops calls at every point. The clock races, so that each chance to poll the host is taken. */
// LDFLAGS: -Wl,--wrap=clock_gettime,--wrap=pthread_create,--wrap=pthread_join
#include <pthread.h>
#include <stdio.h>
#include <time.h>

#include "fixture.h"

static time_t seconds_per_reading = 1;
static int workers; /* started and not yet joined */
static char logged[1 << 16];

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
typeof(clock_gettime) __real_clock_gettime, __wrap_clock_gettime;
typeof(pthread_create) __real_pthread_create, __wrap_pthread_create;
typeof(pthread_join) __real_pthread_join, __wrap_pthread_join;

int __wrap_clock_gettime(clockid_t clock, struct timespec *time)
{
    static time_t seconds;
    if (clock != CLOCK_MONOTONIC)
        return __real_clock_gettime(clock, time);
    *time = (struct timespec){.tv_sec = seconds += seconds_per_reading};
    return 0;
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*body)(void *), void *argument)
{
    workers++;
    return __real_pthread_create(thread, attributes, body, argument);
}

int __wrap_pthread_join(pthread_t thread, void **result)
{
    workers--;
    return __real_pthread_join(thread, result);
}
/* NOLINTEND(bugprone-reserved-identifier) */

typedef enum Way {
    INTERRUPT,
    REFUSE_ONCE,
    KEEP_REFUSING,
    WAY_COUNT
} Way;

typedef struct Stop {
    sqlite3 *db;
    Way way;
    int period;        /* in SQLite's instructions */
    int64_t countdown; /* in periods */
    bool only_among_workers;
    bool only_once_writing; /* since many calls read alike, and differ only in how they write */
    bool writing;
} Stop;

static int on_statement(unsigned event, void *argument, void *statement, void *sql)
{
    ((Stop *)argument)->writing |= strncmp(sqlite3_sql(statement), "SAVEPOINT", 9) == 0;
    return 0;
}

static int on_progress(void *argument)
{
    Stop *stop = argument;
    if ((stop->only_among_workers && workers == 0) || (stop->only_once_writing && !stop->writing) ||
        --stop->countdown > 0)
        return 0;
    if (stop->way == INTERRUPT && stop->countdown == 0)
        sqlite3_interrupt(stop->db);
    return stop->way == KEEP_REFUSING || (stop->way == REFUSE_ONCE && stop->countdown == 0);
}

static int attempt_until(Stop *stop, const char *sql)
{
    sqlite3_progress_handler(stop->db, stop->period, on_progress, stop);
    sqlite3_trace_v2(stop->db, SQLITE_TRACE_STMT, on_statement, stop);
    Outcome outcome = attempt(stop->db, sql);
    sqlite3_trace_v2(stop->db, 0, NULL, NULL);
    sqlite3_progress_handler(stop->db, 0, NULL, NULL);
    if (outcome.code != SQLITE_OK && outcome.code != SQLITE_INTERRUPT)
        fail_msg("%s: %s", sql, outcome.message);
    assert_int_equal(workers, 0);
    return outcome.code;
}

static void stop_at_every_point(Stop plan, const char *sql, bool in_transaction)
{
    sqlite3 *db = plan.db = open_database(":memory:");
    create_source(db, 18);
    run(db, sql);
    uint64_t whole = run(db, "SELECT * FROM made; DROP TABLE made");
    int64_t undone = 0, late = 0;
    for (Stop stop = plan; stop.countdown <= 0;) {
        plan.countdown++;
        stop = plan;
        if (in_transaction)
            run(db, "BEGIN; UPDATE t SET x = x");
        int code = attempt_until(&stop, sql);
        if (in_transaction && !sqlite3_get_autocommit(db))
            run(db, "COMMIT");
        assert_idle(db);
        bool exists = target_exists(db);
        if (exists)
            assert_int_equal(run(db, "SELECT * FROM made; DROP TABLE made"), whole);
        assert_true(exists || code == SQLITE_INTERRUPT);
        undone += !exists;
        late += exists && stop.countdown <= 0;
    }
    /* A stop is too late only among the few instructions that follow the commit. */
    assert_in_range(late, 0, 20);
    assert_true(undone > late);
    close_database(db);
}

static void stop_smote_into(Way way)
{
    static const char *const CALLS[] = {"SELECT smote_into('made', 't', 'label')",
                                        "SELECT smote_into('temp.made', 't', 'label', 'adasyn')"};
    for (int variant = 0; variant < 8; variant++)
        stop_at_every_point(
            (Stop){.way = way, .period = variant & 1 ? 7 : 1, .only_once_writing = variant > 1},
            CALLS[variant / 4], variant & 2);
}

static void an_interrupt_leaves_nothing_of_smote_into(void **state)
{
    stop_smote_into(INTERRUPT);
}

static void nor_does_a_progress_handler_that_refuses_once(void **state)
{
    stop_smote_into(REFUSE_ONCE);
}

static void nor_one_that_keeps_refusing(void **state)
{
    stop_smote_into(KEEP_REFUSING);
}

static void an_existing_target_keeps_its_rows_wherever_it_is_stopped(void **state)
{
    static const char *const CALLS[] = {
        "SELECT smote_into('made', 't', 'label', 'smote', '{\"if_exists\": \"replace\"}')",
        "SELECT smote_into('made', 't', 'label', 'smote', '{\"if_exists\": \"append\"}')"};
    static const char RESET[] = "DELETE FROM made; INSERT INTO made SELECT * FROM t LIMIT 3";
    sqlite3 *db = open_database(":memory:");
    create_source(db, 18);
    run(db, "CREATE TABLE made AS SELECT * FROM t");
    for (int variant = 0; variant < 4 * WAY_COUNT; variant++) {
        const char *sql = CALLS[variant & 1];
        run(db, RESET);
        uint64_t before = run(db, "SELECT * FROM made");
        run(db, sql);
        uint64_t after = run(db, "SELECT * FROM made");
        Stop stop = {0};
        for (int64_t point = 1; stop.countdown <= 0; point++) {
            run(db, RESET);
            run(db, variant & 2 ? "BEGIN" : "");
            stop = (Stop){db, (Way)(variant / 4), 1, point, .only_once_writing = variant > 0};
            int code = attempt_until(&stop, sql);
            run(db, variant & 2 && !sqlite3_get_autocommit(db) ? "COMMIT" : "");
            assert_idle(db);
            uint64_t rows = run(db, "SELECT * FROM made");
            assert_true(rows == after || (rows == before && code == SQLITE_INTERRUPT));
        }
    }
    close_database(db);
}

static void every_function_can_be_interrupted(void **state)
{
    sqlite3 *db = open_database(":memory:");
    create_source(db, 30);
    const SmoteFunction *function;
    for (size_t place = 0; (function = smote_function_at(place)); place++) {
        char *sql = call_sql(function, BY_NAME, (Option[]){{"seed", "7"}, {0}});
        uint64_t expected = run(db, sql);
        Stop stop = {0};
        for (int64_t point = 1; stop.countdown <= 0; point += 1 + point / 4) {
            run(db, "DROP TABLE IF EXISTS made");
            stop = (Stop){db, INTERRUPT, .period = 1, .countdown = point};
            int code = attempt_until(&stop, sql);
            assert_true(code == SQLITE_INTERRUPT || stop.countdown > -20);
            assert_idle(db);
        }
        run(db, "DROP TABLE IF EXISTS made");
        assert_int_equal(run(db, sql), expected);
        sqlite3_free(sql);
    }
    close_database(db);
}

static void an_interrupt_stops_the_workers(void **state)
{
    sqlite3 *db = open_database(":memory:");
    create_source(db, 30000);
    run(db, "SELECT smote_config('threads', 4)");
    for (Way way = 0; way < WAY_COUNT; way++) {
        Stop stop = {db, way, 1, 1, .only_among_workers = true};
        assert_int_equal(attempt_until(&stop, "SELECT smote_into('made', 't', 'label', 'adasyn')"),
                         SQLITE_INTERRUPT);
        assert_idle(db);
        assert_false(target_exists(db));
    }
    close_database(db);
}

static void rows_made_ahead_can_be_given_up(void **state)
{
    static const char *const CALLS[] = {"SELECT data FROM smote('t', 'label')",
                                        "SELECT smote_into('made', 't', 'label', 'smote_enn')"};
    sqlite3 *db = open_database(":memory:");
    create_source(db, 30000);
    run(db, "SELECT smote_config('threads', 4)");
    for (size_t i = 0; i < SMOTE_COUNT_OF(CALLS); i++) {
        int64_t points = 1;
        while (attempt_until(&(Stop){db, INTERRUPT, 1, points, .only_among_workers = true},
                             CALLS[i]) != SQLITE_OK) {
            assert_idle(db);
            assert_false(target_exists(db));
            points *= 8;
        }
        assert_true(points > 4096); /* more than a search alone gives */
    }
    run(db, "SELECT data FROM smote('t', 'label') LIMIT 5000");
    assert_int_equal(workers, 0);
    close_database(db);
}

static void keep_notice(void *context, int code, const char *message)
{
    size_t size = strlen(logged);
    if (code == SQLITE_NOTICE)
        snprintf(logged + size, sizeof logged - size, "%s\n", message);
}

static int listen_to_log(void **state)
{
    return sqlite3_config(SQLITE_CONFIG_LOG, keep_notice, NULL);
}

static void long_work_and_notices_show_in_the_log(void **state)
{
    sqlite3 *db = open_database(":memory:");
    create_source(db, 9000);
    logged[0] = '\0';
    seconds_per_reading = 0;
    run(db, "SELECT count(*) FROM smote('t', 'label')");
    assert_string_equal(logged, "");

    run(db, "UPDATE t SET x = x + 1000 * (label = 'rare'), y = 0;"
            "SELECT count(*) FROM adasyn('t', 'label')");
    assert_non_null(strstr(logged, "evenly"));

    seconds_per_reading = 2;
    run(db, "SELECT count(*) FROM smote('t', 'label')");
    seconds_per_reading = 1;
    assert_non_null(strstr(logged, "smote: reading rows, 1024 so far\n"));
    assert_non_null(strstr(logged, "smote: searching for neighbours, "));
    assert_non_null(strstr(logged, "smote: returning rows, 51%\n"));
    close_database(db);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_interrupt_leaves_nothing_of_smote_into),
        cmocka_unit_test(nor_does_a_progress_handler_that_refuses_once),
        cmocka_unit_test(nor_one_that_keeps_refusing),
        cmocka_unit_test(an_existing_target_keeps_its_rows_wherever_it_is_stopped),
        cmocka_unit_test(every_function_can_be_interrupted),
        cmocka_unit_test(an_interrupt_stops_the_workers),
        cmocka_unit_test(rows_made_ahead_can_be_given_up),
        cmocka_unit_test(long_work_and_notices_show_in_the_log),
    };
    return cmocka_run_group_tests(tests, listen_to_log, NULL);
}
