/* Full disks, killed processes and the temporary file, by way of the system call that writes. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fixture.h"

#define SQLITE_CORE /* for the type of the table of routines, without the macros that use it */
#include <sqlite3ext.h>

static const char INTO[] = "SELECT smote_into('made', 't', 'label')";
static const char *const JOURNAL_MODES[] = {"PRAGMA journal_mode = DELETE",
                                            "PRAGMA journal_mode = WAL"};

typedef enum Mishap {
    NO_MISHAP,
    DISK_FILLS,
    PROCESS_DIES,
    INTERRUPT
} Mishap;

static struct Plan {
    Mishap mishap;
    int64_t countdown; /* in writes */
    bool only_temporary;
    sqlite3 *db;
} plan;

static char directory[] = "/tmp/smote-storage-XXXXXX", path[64];

/* Temporary files are unlinked as soon as they are open. */
static bool is_temporary(int file)
{
    struct stat status;
    return fstat(file, &status) == 0 && status.st_nlink == 0;
}

static bool write_fails(int file)
{
    if ((plan.only_temporary && !is_temporary(file)) || --plan.countdown > 0)
        return false;
    if (plan.mishap == PROCESS_DIES)
        raise(SIGKILL);
    if (plan.mishap == INTERRUPT)
        sqlite3_interrupt(plan.db);
    errno = ENOSPC;
    return plan.mishap == DISK_FILLS;
}

static ssize_t faulty_write(int file, const void *bytes, size_t size)
{
    return write_fails(file) ? -1 : write(file, bytes, size);
}

static ssize_t faulty_pwrite(int file, const void *bytes, size_t size, off_t offset)
{
    return write_fails(file) ? -1 : pwrite(file, bytes, size, offset);
}

/* Which of them SQLite uses depends on how it was built. */
static int install_faults(void **state)
{
    sqlite3_vfs *vfs = sqlite3_vfs_find(NULL);
    vfs->xSetSystemCall(vfs, "write", (sqlite3_syscall_ptr)faulty_write);
    vfs->xSetSystemCall(vfs, "pwrite", (sqlite3_syscall_ptr)faulty_pwrite);
    vfs->xSetSystemCall(vfs, "pwrite64", (sqlite3_syscall_ptr)faulty_pwrite);
    return !mkdtemp(directory) || snprintf(path, sizeof path, "%s/test.db", directory) < 0;
}

static int remove_directory(void **state)
{
    unlink(path);
    return rmdir(directory);
}

/* The small cache sends pages to the file before the commit. */
static sqlite3 *open_file(void)
{
    sqlite3 *db = open_database(path);
    run(db, "PRAGMA synchronous = OFF; PRAGMA cache_size = 2");
    return db;
}

/* Returns the digest of a whole target. */
static uint64_t create_file(const char *journal_mode)
{
    plan = (struct Plan){0};
    unlink(path);
    sqlite3 *db = open_file();
    run(db, journal_mode);
    create_source(db, 1500);
    run(db, INTO);
    uint64_t whole = run(db, "SELECT * FROM made; DROP TABLE made; VACUUM");
    close_database(db);
    return whole;
}

static void assert_sound(sqlite3 *db, bool written, uint64_t whole)
{
    assert_idle(db);
    assert_int_equal(target_exists(db), written);
    if (written)
        assert_int_equal(run(db, "SELECT * FROM made; DROP TABLE made"), whole);
    assert_true(integer_of(db, "SELECT integrity_check = 'ok' FROM pragma_integrity_check"));
    assert_int_equal(integer_of(db, "SELECT count(*) FROM t"), 1500);
}

static void a_full_disk_leaves_no_target(void **state)
{
    for (int variant = 0; variant < 4; variant++) {
        uint64_t whole = create_file(JOURNAL_MODES[variant % 2]);
        int code = SQLITE_FULL;
        int64_t write = 0;
        while (code != SQLITE_OK) {
            sqlite3 *db = open_file();
            run(db, variant / 2 ? "BEGIN; SELECT * FROM t" : "SELECT * FROM t");
            plan = (struct Plan){.mishap = DISK_FILLS, .countdown = ++write};
            code = attempt(db, INTO).code;
            plan = (struct Plan){0};
            assert_true(code == SQLITE_OK || code == SQLITE_FULL);
            if (variant / 2 && !sqlite3_get_autocommit(db))
                run(db, "COMMIT");
            assert_sound(db, code == SQLITE_OK, whole);
            close_database(db);
        }
        assert_true(write > 10);
    }
}

static bool dies_at(int64_t write)
{
    pid_t child = fork();
    if (child == 0) {
        sqlite3 *db = open_file();
        plan = (struct Plan){.mishap = PROCESS_DIES, .countdown = write};
        _exit(attempt(db, INTO).code);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
    return status != 0;
}

static void a_killed_process_leaves_no_target(void **state)
{
    for (size_t mode = 0; mode < SMOTE_COUNT_OF(JOURNAL_MODES); mode++) {
        uint64_t whole = create_file(JOURNAL_MODES[mode]);
        int64_t write = 0;
        for (bool died = true; died;) {
            died = dies_at(++write);
            sqlite3 *db = open_file();
            assert_sound(db, !died, whole);
            close_database(db);
        }
        assert_true(write > 10);
    }
}

/* Rows that outgrow the memory that the core keeps them in. */
static sqlite3 *open_with_bulky_source(void)
{
    sqlite3 *db = open_database(":memory:");
    create_source(db, 36);
    run(db, "ALTER TABLE t ADD picture BLOB; UPDATE t SET picture = randomblob(1000000 + id)");
    return db;
}

static void rows_come_back_from_the_temporary_file_which_then_goes(void **state)
{
    sqlite3 *db = open_with_bulky_source();
    size_t files = open_file_count();
    run(db, "CREATE VIRTUAL TABLE temp.v USING smote(t, label)");
    plan = (struct Plan){.only_temporary = true};
    assert_int_equal(run(db, "SELECT * FROM v WHERE id IS NOT NULL"), run(db, "SELECT * FROM t"));
    assert_true(plan.countdown < 0);
    run(db, "SELECT * FROM v LIMIT 1");
    assert_int_equal(open_file_count(), files);

    plan = (struct Plan){.only_temporary = true};
    run(db, "DROP TABLE v; PRAGMA temp_store = MEMORY; SELECT gap FROM smote('t', 'label')");
    assert_int_equal(plan.countdown, 0);
    close_database(db);
}

extern const sqlite3_api_routines *sqlite3_api;
static const char *temp_store_option;

static int pretend_built_with(const char *option)
{
    return strcmp(option, temp_store_option) == 0;
}

static void there_is_no_temporary_file_where_sqlite_would_make_none(void **state)
{
    static const struct {
        const char *built_with, *pragma;
        bool makes_file;
    } CASES[] = {
        {"TEMP_STORE=3", "PRAGMA temp_store = FILE", false},
        {"TEMP_STORE=2", "PRAGMA temp_store = DEFAULT", false},
        {"TEMP_STORE=2", "PRAGMA temp_store = FILE", true},
    };
    sqlite3 *db = open_with_bulky_source();
    const sqlite3_api_routines *real = sqlite3_api;
    sqlite3_api_routines pretended = *real;
    pretended.compileoption_used = pretend_built_with;
    for (size_t i = 0; i < SMOTE_COUNT_OF(CASES); i++) {
        temp_store_option = CASES[i].built_with;
        run(db, CASES[i].pragma);
        plan = (struct Plan){.only_temporary = true};
        sqlite3_api = &pretended;
        run(db, "SELECT gap FROM smote('t', 'label')");
        sqlite3_api = real;
        assert_int_equal(plan.countdown < 0, CASES[i].makes_file);
    }
    close_database(db);
}

static void trouble_with_the_temporary_file_leaves_nothing(void **state)
{
    sqlite3 *db = open_with_bulky_source();
    size_t files = open_file_count();
    for (int variant = 0; variant < 4; variant++) {
        bool fills = variant % 2;
        plan = (struct Plan){fills ? DISK_FILLS : INTERRUPT, variant / 2 ? 20 : 1, true, db};
        Outcome outcome = attempt(db, INTO);
        plan = (struct Plan){0};
        assert_int_equal(outcome.code, fills ? SQLITE_FULL : SQLITE_INTERRUPT);
        assert_non_null(strstr(outcome.message, fills ? "SQLITE_TMPDIR" : "interrupted"));
        assert_idle(db);
        assert_false(target_exists(db));
        assert_int_equal(open_file_count(), files);
    }
    close_database(db);
}

/* Either way of closing with a statement still running. */
static void closing_in_the_middle_of_a_result_frees_it(void **state)
{
    for (int finalizes_all = 0; finalizes_all < 2; finalizes_all++) {
        size_t files = open_file_count();
        sqlite3 *db = open_with_bulky_source();
        run(db, "CREATE VIEW v AS SELECT * FROM t");
        sqlite3_stmt *query = NULL;
        sqlite3_prepare_v2(db, "SELECT gap FROM smote('v', 'label')", -1, &query, NULL);
        assert_int_equal(sqlite3_step(query), SQLITE_ROW);
        assert_int_equal(open_file_count(), files + 1);
        if (finalizes_all) {
            while ((query = sqlite3_next_stmt(db, NULL)))
                sqlite3_finalize(query);
            close_database(db);
        } else {
            assert_int_equal(sqlite3_close_v2(db), SQLITE_OK);
            sqlite3_finalize(query);
        }
        assert_int_equal(open_file_count(), files);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_disk_leaves_no_target),
        cmocka_unit_test(a_killed_process_leaves_no_target),
        cmocka_unit_test(rows_come_back_from_the_temporary_file_which_then_goes),
        cmocka_unit_test(there_is_no_temporary_file_where_sqlite_would_make_none),
        cmocka_unit_test(trouble_with_the_temporary_file_leaves_nothing),
        cmocka_unit_test(closing_in_the_middle_of_a_result_frees_it),
    };
    return cmocka_run_group_tests(tests, install_faults, remove_directory);
}
