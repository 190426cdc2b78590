"""A large table's commonest class is surveyed but not kept, and the host copies its rows itself.

A view over the table is kept whole, and so gives the rows to expect.
"""

import tempfile

from harness import SQLite, equal, main, on_both, on_postgres, on_sqlite, raises

ROWS = 12_000
COLUMNS = ", ".join(f"CAST(value * {i + 3} % 1009 AS float8) / 7 AS x{i}" for i in range(60))
NEW_ROWS = """'{"emit": "synthetic"}'"""
INTO = "SELECT smote_into('made', 't', 'label')"


def make_table(db, label="value % 20 = 0", rows=ROWS):
    db.execute(
        f"""CREATE TABLE t AS
        WITH RECURSIVE n(value) AS (SELECT 1 UNION ALL SELECT value + 1 FROM n WHERE value < {rows})
        SELECT value + 0.5 AS serial, {COLUMNS}, CAST({label} AS int) AS label FROM n"""
    )
    db.execute("CREATE VIEW whole AS SELECT * FROM t")


def count(db, rows):
    return db.value(f"SELECT count(*) FROM {rows}")


def assert_made_as_from_whole(db, arguments="'smote'"):
    written = db.value(f"SELECT smote_into('expected', 'whole', 'label', {arguments})")
    equal(count(db, "made"), written)
    numbered = "SELECT row_number() OVER (), * FROM"
    equal(db.rows(f"{numbered} made EXCEPT {numbered} expected LIMIT 1"), [])
    db.execute("DROP TABLE made")
    db.execute("DROP TABLE expected")


def assert_same_as_whole(db, arguments="'smote'"):
    written = db.value(f"SELECT smote_into('made', 't', 'label', {arguments})")
    equal(count(db, "made"), written)
    assert_made_as_from_whole(db, arguments)


@on_both
def it_gives_the_same_rows(db):
    make_table(db)
    for arguments in "'smote'", "'random_oversample'", f"'smote', {NEW_ROWS}":
        assert_same_as_whole(db, arguments)
    query = "SELECT base, neighbor, gap FROM smote('{}', 'label', emit => 'synthetic')"
    assert db.rows(query.format("t")) == db.rows(query.format("whole"))


@on_both
def it_needs_no_room_for_the_table(db):
    make_table(db, "value % 200 = 0", rows=5 * ROWS)
    no_file, refusal = {
        "sqlite": ("PRAGMA temp_store = MEMORY", "memory limit"),
        "postgres": ("SET temp_file_limit = '8MB'", "temp_file_limit"),
    }[db.host]
    db.execute(no_file)
    db.set("memory_limit", "16MB")
    equal(db.value(INTO), 2 * 59_700)
    with raises(refusal):
        db.execute("SELECT smote_into('other', 'whole', 'label')")


@on_both
def a_wrong_guess_at_the_largest_class_is_corrected(db):
    make_table(db, "value <= 9500", rows=20_000)
    assert_same_as_whole(db)
    assert_same_as_whole(db, """'smote', '{"counts": {"0": 11000}}'""")


@on_sqlite
def rows_that_are_not_kept_are_still_checked(db):
    make_table(db)
    db.execute(f"UPDATE t SET x3 = 'oops' WHERE rowid = {ROWS - 1}")
    with raises('"x3".*"oops"'):
        db.execute(INTO)


@on_sqlite
def a_failure_after_the_copy_leaves_nothing(db):
    make_table(db)
    statements = []
    db.raw.set_trace_callback(statements.append)
    # There is room for a copy of the source, but not for all of the new rows after it.
    db.execute(f"PRAGMA max_page_count = {db.value('PRAGMA page_count') * 5 // 2}")
    with raises("full"):
        db.execute(INTO)
    assert len({sql for sql in statements if "INSERT INTO" in sql}) > 1, "no new row was written"
    assert not db.raw.in_transaction
    equal(count(db, "sqlite_master"), 2)


@on_sqlite
def an_interrupt_in_the_copy_leaves_nothing(db):
    make_table(db, "value % 3 = 0")
    db.set("threads", 2)
    db.raw.set_trace_callback(lambda sql: "INSERT INTO" in sql and db.raw.interrupt())
    with raises("interrupt"):
        db.execute(INTO)
    db.raw.set_trace_callback(None)
    assert not db.raw.in_transaction
    equal(count(db, "sqlite_master"), 2)
    assert_same_as_whole(db)


def into_while_another_commits(db, other, change):
    db.raw.set_trace_callback(lambda sql: "SAVEPOINT" in sql and other.execute(change))
    try:
        db.execute(INTO)
    finally:
        db.raw.set_trace_callback(None)


@on_sqlite
def a_commit_between_reading_and_copying_is_not_half_seen(memory):
    make_table(memory)
    with tempfile.TemporaryDirectory() as directory:
        path = f"{directory}/test.db"
        memory.execute("VACUUM INTO ?", path)
        with SQLite(path) as db, SQLite(path) as other:
            db.execute("PRAGMA journal_mode = WAL")
            into_while_another_commits(db, other, "DELETE FROM t WHERE rowid % 7 = 0")
            equal(count(db, "t"), ROWS - ROWS // 7)
            assert_made_as_from_whole(db)

            with raises("columns changed"):
                into_while_another_commits(db, other, "ALTER TABLE t ADD extra")
            assert not db.raw.in_transaction
            equal(count(db, "sqlite_master"), 2)


@on_postgres
def tuples_of_an_older_shape_are_copied_whole(db):
    make_table(db)
    for change in (
        "ALTER TABLE t ADD note text",
        """UPDATE t SET note = (SELECT string_agg(md5((serial * i)::text), '')
           FROM generate_series(1, 300) i) WHERE serial % 1000 < 2""",
        "ALTER TABLE t ADD stamp int DEFAULT 7",
        "ALTER TABLE t DROP x5",
    ):
        db.execute(f"DROP VIEW whole; {change}; CREATE VIEW whole AS TABLE t")
        assert_same_as_whole(db)


def before_the_copy(db, statement):
    """Runs it as the target is made."""
    db.set("threads", 4)
    db.execute(
        f"""CREATE OR REPLACE FUNCTION meddle() RETURNS event_trigger LANGUAGE plpgsql
        AS $$ BEGIN IF current_query() LIKE '%''made''%' THEN {statement}; END IF; END $$;
        DROP EVENT TRIGGER IF EXISTS meddle;
        CREATE EVENT TRIGGER meddle ON ddl_command_end WHEN TAG IN ('CREATE TABLE')
        EXECUTE FUNCTION meddle()"""
    )


@on_postgres
def the_copy_is_of_the_rows_that_were_read(db):
    make_table(db, "value % 5 = 0")
    db.execute("CREATE TABLE before AS TABLE t; CREATE OR REPLACE VIEW whole AS TABLE before")
    before_the_copy(db, "DELETE FROM t WHERE serial < 99; UPDATE t SET x0 = -1")
    assert_same_as_whole(db)
    equal(count(db, "t WHERE x0 = -1"), ROWS - 98)


@on_postgres
def a_partition_that_comes_meanwhile_is_left_out(db):
    make_table(db, "value % 5 = 0")
    db.execute(
        """ALTER TABLE t RENAME TO early; CREATE TABLE t (LIKE early) PARTITION BY RANGE (serial);
        ALTER TABLE t ATTACH PARTITION early FOR VALUES FROM (0) TO (MAXVALUE);
        CREATE TABLE late AS SELECT * FROM early LIMIT 9; UPDATE late SET serial = -1"""
    )
    before_the_copy(db, "ALTER TABLE t ATTACH PARTITION late DEFAULT")
    assert_same_as_whole(db)
    equal(count(db, "t"), ROWS + 9)


@on_postgres
def the_copy_passes_through_what_is_put_on_the_target(db):
    make_table(db, "value % 5 = 0")
    before_the_copy(db, "CREATE INDEX ON made (serial)")
    db.execute(f"{INTO}; SET enable_seqscan = off")
    equal(count(db, "made WHERE serial > 0"), 2 * 9600)
    assert_made_as_from_whole(db)


@on_postgres
def an_error_in_the_copy_leaves_nothing(db):
    make_table(db, "value % 5 = 0")
    for statement, message, state in [
        ("ALTER TABLE made ADD CHECK (serial < 99)", "check constraint", "23514"),
        ("PERFORM pg_cancel_backend(pg_backend_pid())", "user request", "57014"),
        ("TRUNCATE t", "changed during the call.*event triggers", "55006"),
        ("DROP TABLE t CASCADE", "does not exist", "42P01"),
    ]:
        before_the_copy(db, statement)
        with raises(message, state):
            db.execute("""SELECT smote_into('made', 't', 'label', 'smote', '{"k": 900}')""")
        equal((db.value("SELECT to_regclass('made')"), count(db, "t")), (None, ROWS))


@on_postgres
def a_table_under_a_policy_is_read_once(db):
    make_table(db)
    db.execute(
        """BEGIN; CREATE ROLE policy_reader; CREATE SEQUENCE looks;
        GRANT ALL ON t, looks TO policy_reader; GRANT ALL ON SCHEMA public TO policy_reader;
        ALTER TABLE t ENABLE ROW LEVEL SECURITY;
        CREATE POLICY counts ON t USING (nextval('looks') > 0);
        SET LOCAL ROLE policy_reader"""
    )
    equal((db.value(INTO), db.value("SELECT currval('looks')")), (2 * 11_400, ROWS))
    db.execute("ROLLBACK")


main()
