"""A large table's commonest class is surveyed but not kept. A view over it is kept whole."""

from sources import count, database_file

from harness import SQLite, equal, main, raises, test

ROWS = 12_000
COLUMNS = ", ".join(f"value * {i + 3} % 1009 / 7.0 AS x{i}" for i in range(60))
NEW_ROWS = """'{"emit": "synthetic"}'"""


def make_table(db, label="value % 20 = 0", rows=ROWS):
    db.execute(
        f"CREATE TABLE t AS WITH RECURSIVE n(value) AS (SELECT 1 UNION ALL SELECT value + 1 FROM n "
        f"LIMIT {rows}) SELECT value + 0.5 AS serial, {COLUMNS}, {label} AS label FROM n"
    )
    db.execute("CREATE VIEW whole AS SELECT * FROM t")


def assert_same_as_whole(db, arguments="'smote'"):
    if not db.value("SELECT count(*) FROM sqlite_master WHERE name = 'made'"):
        db.execute(f"SELECT smote_into('made', 't', 'label', {arguments})")
    written = db.value(f"SELECT smote_into('expected', 'whole', 'label', {arguments})")
    equal(count(db, "made"), written)
    assert db.rows("SELECT * FROM made") == db.rows("SELECT * FROM expected")
    db.raw.executescript("DROP TABLE made; DROP TABLE expected")


@test
def it_gives_the_same_rows():
    with SQLite() as db:
        make_table(db)
        for arguments in "'smote'", "'random_oversample'", f"'smote', {NEW_ROWS}":
            assert_same_as_whole(db, arguments)
        query = "SELECT base, neighbor, gap FROM smote('{}', 'label', emit => 'synthetic')"
        assert db.rows(query.format("t")) == db.rows(query.format("whole"))


@test
def it_needs_less_memory():
    with SQLite() as db:
        make_table(db, "value % 200 = 0", rows=5 * ROWS)
        db.execute("PRAGMA temp_store = MEMORY")
        db.set("memory_limit", "16MB")
        equal(db.value("SELECT smote_into('made', 't', 'label')"), 2 * 59_700)
        with raises("memory limit"):
            db.execute("SELECT smote_into('other', 'whole', 'label')")


@test
def a_wrong_guess_at_the_largest_class_is_mended():
    with SQLite() as db:
        make_table(db, "value <= 9500", rows=20_000)
        assert_same_as_whole(db)
        assert_same_as_whole(db, """'smote', '{"counts": {"0": 11000}}'""")


@test
def rows_that_are_not_kept_are_still_checked():
    with SQLite() as db:
        make_table(db)
        db.execute(f"UPDATE t SET x3 = 'oops' WHERE rowid = {ROWS - 1}")
        with raises('"x3".*"oops"'):
            db.execute("SELECT smote_into('made', 't', 'label')")


@test
def a_failure_after_the_early_copy_leaves_nothing():
    with SQLite() as db:
        make_table(db, "value % 3 = 0")
        db.execute("ALTER TABLE t ADD note")
        db.execute("UPDATE t SET note = printf('%.3000c', 'x') || serial WHERE label")
        statements = []
        db.raw.set_trace_callback(statements.append)
        # The search fits in this limit, but the parents that are loaded after it do not.
        db.set("memory_limit", "12MB")
        with raises("memory limit.*searching"):
            db.execute("SELECT smote_into('made', 't', 'label')")
        assert any("INSERT INTO" in sql for sql in statements), statements
        assert not db.raw.in_transaction
        equal(count(db, "sqlite_master"), 2)


@test
def an_interrupt_in_the_early_copy_leaves_nothing():
    with SQLite() as db:
        make_table(db, "value % 3 = 0")
        db.set("threads", 2)
        db.raw.set_trace_callback(lambda sql: "INSERT INTO" in sql and db.raw.interrupt())
        with raises("interrupt"):
            db.execute("SELECT smote_into('made', 't', 'label')")
        db.raw.set_trace_callback(None)
        assert not db.raw.in_transaction
        equal(count(db, "sqlite_master"), 2)
        assert_same_as_whole(db)


def into_while_another_commits(db, other, change):
    db.raw.set_trace_callback(lambda sql: "SAVEPOINT" in sql and other.execute(change))
    try:
        db.execute("SELECT smote_into('made', 't', 'label')")
    finally:
        db.raw.set_trace_callback(None)


@test
def a_commit_between_reading_and_copying_is_not_half_seen():
    with SQLite() as memory, database_file() as path:
        make_table(memory)
        path = f"{path}-large"
        memory.execute("VACUUM INTO ?", path)
        with SQLite(path) as db, SQLite(path) as other:
            db.execute("PRAGMA journal_mode = WAL")
            into_while_another_commits(db, other, "DELETE FROM t WHERE rowid % 7 = 0")
            equal(count(db, "t"), ROWS - ROWS // 7)
            assert_same_as_whole(db)

            with raises("columns changed"):
                into_while_another_commits(db, other, "ALTER TABLE t ADD extra")
            assert not db.raw.in_transaction
            equal(count(db, "sqlite_master"), 2)


main()
