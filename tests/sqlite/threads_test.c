/* In C so that the thread sanitizer can watch workers run beside the host. */
#include "fixture.h"

static uint64_t digest_with(sqlite3 *db, const char *setting, const char *sql)
{
    run(db, setting);
    run(db, "DROP TABLE IF EXISTS made");
    uint64_t digest = run(db, sql);
    return target_exists(db) ? run(db, "SELECT * FROM made") : digest;
}

static void threads_do_not_show_in_any_form(void **state)
{
    static const char *const SAMPLERS[] = {"smote", "adasyn", "smote_enn", "synthesize"};
    sqlite3 *db = open_database(":memory:");
    create_source(db, 9000);
    for (size_t i = 0; i < SMOTE_COUNT_OF(SAMPLERS); i++) {
        const SmoteFunction *sampler = smote_find_function(SAMPLERS[i]);
        for (Form form = 0; form < FORM_COUNT; form++) {
            char *sql = call_sql(sampler, form, (Option[]){{"seed", "7"}, {0}});
            assert_int_equal(digest_with(db, "SELECT smote_config('threads', 4)", sql),
                             digest_with(db, "SELECT smote_config('threads', 1)", sql));
            sqlite3_free(sql);
        }
    }
    close_database(db);
}

static void a_cursor_can_start_again_or_close_while_workers_run(void **state)
{
    const char *sql = "SELECT (SELECT data FROM smote('t', 'label') s WHERE s.rowid + 0 > value) "
                      "FROM json_each('[5000, 0, 11000, 900]')";
    sqlite3 *db = open_database(":memory:");
    create_source(db, 9000);
    assert_int_equal(digest_with(db, "SELECT smote_config('threads', 4)", sql),
                     digest_with(db, "SELECT smote_config('threads', 1)", sql));
    close_database(db);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_do_not_show_in_any_form),
        cmocka_unit_test(a_cursor_can_start_again_or_close_while_workers_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
