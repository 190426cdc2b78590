/* Fails each allocation in turn, the core's and SQLite's, and counts what is never freed. */
// LDFLAGS: -Wl,--wrap=malloc,--wrap=calloc,--wrap=free
#include "fixture.h"

enum {
    SOURCE_ROWS = 18,
    THOROUGH_ALLOCATIONS = 1000 /* past these, a call repeats itself, and the steps grow */
};

typedef struct Allocator {
    int64_t countdown; /* the allocation that brings it to 0 fails */
    bool keeps_failing, has_failed;
    int64_t live;
} Allocator;

static Allocator core, sqlite;
static sqlite3_mem_methods real_methods;

static const Option OPTIONS[] = {{"seed", "7"},
                                 {"roles", "{\"kind\": \"category\"}"},
                                 {"folds", "2"},
                                 {"methods", "[\"none\", \"smote\"]"},
                                 {0}};

static bool refuses(Allocator *allocator)
{
    bool refusal =
        --allocator->countdown == 0 || (allocator->keeps_failing && allocator->has_failed);
    allocator->has_failed |= refusal;
    return refusal;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
void *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void __real_free(void *memory), __wrap_free(void *memory);

void *__wrap_calloc(size_t count, size_t size)
{
    if (refuses(&core))
        return NULL;
    core.live++;
    return __real_calloc(count, size);
}

void *__wrap_malloc(size_t size)
{
    return __wrap_calloc(1, size);
}

void __wrap_free(void *memory)
{
    core.live -= memory != NULL;
    __real_free(memory);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void *faulty_malloc(int size)
{
    return refuses(&sqlite) ? NULL : real_methods.xMalloc(size);
}

static void *faulty_realloc(void *memory, int size)
{
    return refuses(&sqlite) ? NULL : real_methods.xRealloc(memory, size);
}

static int install_allocator(void **state)
{
    sqlite3_config(SQLITE_CONFIG_GETMALLOC, &real_methods);
    sqlite3_mem_methods faulty = real_methods;
    faulty.xMalloc = faulty_malloc;
    faulty.xRealloc = faulty_realloc;
    /* Lookaside would serve small requests without asking us. */
    return sqlite3_config(SQLITE_CONFIG_MALLOC, &faulty) |
           sqlite3_config(SQLITE_CONFIG_LOOKASIDE, 0, 0) |
           sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 1);
}

typedef struct Sweep {
    Allocator *allocator;
    bool keeps_failing, in_transaction;
    const char *encoding, *setup, *sql;
} Sweep;

static void arm(Allocator *allocator, int64_t countdown, bool keeps_failing)
{
    *allocator = (Allocator){countdown, keeps_failing, false, allocator->live};
}

/* Returns the digest of the table made, if there is one. */
static uint64_t take_target(sqlite3 *db)
{
    return target_exists(db) ? run(db, "SELECT * FROM made; DROP TABLE made") : 0;
}

/* Returns false once the call needs fewer allocations than `countdown`. */
static bool fail_at(sqlite3 *db, const Sweep *sweep, int64_t countdown, const uint64_t expected[2])
{
    if (sweep->in_transaction)
        run(db, "BEGIN; UPDATE t SET x = x");
    arm(sweep->allocator, countdown, sweep->keeps_failing);
    Outcome outcome = attempt(db, sweep->sql);
    bool failed = sweep->allocator->has_failed;
    arm(sweep->allocator, 0, false);

    assert_int_equal(core.live, 0);
    if (sweep->in_transaction && !sqlite3_get_autocommit(db))
        run(db, "COMMIT");
    assert_idle(db);
    uint64_t target = take_target(db);
    bool whole = target == expected[1];
    /* SQLite does without some memory. It may also fail after a table is complete. */
    if (outcome.code == SQLITE_OK ? outcome.digest != expected[0] || !whole
                                  : outcome.code != SQLITE_NOMEM || (target && !whole))
        fail_msg("allocation %lld of %s: code %d, %s", (long long)countdown, sweep->sql,
                 outcome.code, outcome.message);
    assert_true(outcome.code == SQLITE_OK || failed);
    return failed;
}

static void fail_each(Sweep sweep)
{
    close_database(open_database(":memory:")); /* SQLite keeps what it allocates the first time */
    int64_t before = sqlite3_memory_used();
    sqlite3 *db = open_database(":memory:");
    run(db, sweep.encoding ? sweep.encoding : "");
    create_source(db, SOURCE_ROWS);
    run(db, sweep.setup ? sweep.setup : "");
    uint64_t expected[2] = {run(db, sweep.sql)};
    expected[1] = take_target(db);

    int64_t countdown = 1;
    while (fail_at(db, &sweep, countdown, expected))
        countdown += 1 + countdown / THOROUGH_ALLOCATIONS;
    assert_true(countdown > 1);
    close_database(db);
    assert_int_equal(sqlite3_memory_used(), before);
}

static void fail_each_in_call(Allocator *allocator, const SmoteFunction *function, Form form)
{
    char *sql = call_sql(function, form, OPTIONS);
    fail_each((Sweep){allocator, .sql = sql});
    sqlite3_free(sql);
}

static void every_function_survives_the_cores_failures(void **state)
{
    for (size_t place = 0; smote_function_at(place); place++)
        fail_each_in_call(&core, smote_function_at(place), BY_NAME);
}

/* The host treats all functions of one shape alike. */
static void every_form_survives_the_failures_of_either(void **state)
{
    static const char *const NAMES[] = {"smote", "smote_enn", "smote_evaluate", "smote_plot"};
    for (size_t i = 0; i < 2 * SMOTE_COUNT_OF(NAMES); i++) {
        const SmoteFunction *function = smote_find_function(NAMES[i / 2]);
        Form first = i % 2 ? AS_VIRTUAL_TABLE : BY_NAME; /* the test above has the core's by name */
        for (Form form = first; form < FORM_COUNT && has_form(function, form); form++)
            fail_each_in_call(i % 2 ? &core : &sqlite, function, form);
    }
}

static void smote_into_survives_lasting_failures_and_transactions(void **state)
{
    static const char *const CALLS[] = {
        "SELECT smote_into('made', 't', 'label')",
        "SELECT smote_into('temp.made', 't', 'label', 'smote', '{\"provenance\": true}')"};
    for (int variant = 0; variant < 16; variant++)
        fail_each((Sweep){variant & 1 ? &core : &sqlite, .keeps_failing = variant & 2,
                          .in_transaction = variant & 4, .sql = CALLS[variant / 8]});
}

static void the_hosts_other_paths_survive(void **state)
{
    static const Sweep SWEEPS[] = {
        {.sql = "SELECT * FROM smote('t', 'label') WHERE filter = 'abs(id) > 1' AND k IN (2, 3)"},
        {.encoding = "PRAGMA encoding = 'UTF-16'",
         .sql = "SELECT smote_into('made', 't', 'label', 'smote', '{\"emit\": \"all\"}')"},
        {.setup = "CREATE VIEW v AS SELECT x, kind, label COLLATE NOCASE AS label FROM t",
         .sql = "SELECT smote_into('made', 'v', 'label')"},
        {.setup = "CREATE TABLE u (id TEXT UNIQUE, x REAL REFERENCES t /* smote: number */, label "
                  "COLLATE NOCASE); INSERT INTO u SELECT id, x, label FROM t",
         .sql = "SELECT smote_into('made', 'u', 'label')"},
        {.setup = "CREATE VIRTUAL TABLE temp.part USING stratified_split(t, label)",
         .sql = "SELECT * FROM smote('part', 'label')"},
        {.setup = "CREATE TABLE u (x CHECK (x >= 0), twice AS (2 * x), label);"
                  "INSERT INTO u SELECT x, label FROM t",
         .sql = "SELECT smote_into('made', 'u', 'label')"},
        {.sql = "SELECT smote_config('memory_limit', '64MB')"},
    };
    for (size_t i = 0; i < 2 * SMOTE_COUNT_OF(SWEEPS); i++) {
        Sweep sweep = SWEEPS[i / 2];
        sweep.allocator = i % 2 ? &core : &sqlite;
        fail_each(sweep);
    }
}

static void loading_survives(void **state)
{
    close_database(open_database(":memory:"));
    int64_t before = sqlite3_memory_used();
    bool failed = true;
    for (int64_t countdown = 1; failed; countdown++) {
        sqlite3 *db = NULL;
        arm(&sqlite, countdown, false);
        int code = sqlite3_open(":memory:", &db);
        code = code == SQLITE_OK ? load_smote(db) : code;
        failed = sqlite.has_failed;
        arm(&sqlite, 0, false);
        if (code == SQLITE_OK)
            run(db, "SELECT smote_version(), smote_config('threads')");
        close_database(db);
        assert_int_equal(sqlite3_memory_used(), before);
    }
}

static void thousands_of_calls_do_not_grow_a_connection(void **state)
{
    static const char *const CALLS[] = {
        "SELECT * FROM smote('t', 'label')",
        "SELECT * FROM adasyn('t', 'label') LIMIT 1",
        "SELECT * FROM smote('t', 'absent')",
        "SELECT smote_into('made', 't', 'label'); DROP TABLE made",
        "CREATE VIRTUAL TABLE temp.made USING smote(t, label); SELECT * FROM made; DROP TABLE made",
    };
    sqlite3 *db = open_database(":memory:");
    create_source(db, SOURCE_ROWS);
    int64_t settled = 0;
    for (size_t i = 0; i < 2600; i++) {
        if (i == 100)
            settled = sqlite3_memory_used();
        const char *sql = CALLS[i % SMOTE_COUNT_OF(CALLS)];
        assert_int_equal(attempt(db, sql).code, strstr(sql, "absent") ? SQLITE_ERROR : SQLITE_OK);
    }
    /* A leak of the smallest block in one of the calls would be four times this. */
    assert_in_range(sqlite3_memory_used(), 1, settled + 1000);
    assert_int_equal(core.live, 0);
    close_database(db);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_function_survives_the_cores_failures),
        cmocka_unit_test(every_form_survives_the_failures_of_either),
        cmocka_unit_test(smote_into_survives_lasting_failures_and_transactions),
        cmocka_unit_test(the_hosts_other_paths_survive),
        cmocka_unit_test(loading_survives),
        cmocka_unit_test(thousands_of_calls_do_not_grow_a_connection),
    };
    return cmocka_run_group_tests(tests, install_allocator, NULL);
}
