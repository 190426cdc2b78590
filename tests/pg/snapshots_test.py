"""Each result is of one state of its source, whatever others do meanwhile."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

from watching import PATIENCE, pid_of, start, wait_until, waits_for_lock

from harness import equal, main, on_postgres, raises

READERS = 16
STATES_TO_SEE = 12

# Every row holds the number of its state, from which the size of each class follows.
SCHEMA = """
CREATE TABLE t (id int, state int, x float8, y float8, label boolean, PRIMARY KEY (id))
    PARTITION BY HASH (id);
CREATE TABLE t0 PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE t1 PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CREATE VIEW v AS SELECT id, state, x, label FROM t;
CREATE PROCEDURE fill(state int) LANGUAGE sql AS $$
    INSERT INTO t (id, state, x, y, label) SELECT i, state, random(), random(), i <= 5 + state % 7
    FROM generate_series(1, 60 + state % 11) i $$;
CALL fill(2);
CREATE TABLE copy AS TABLE t;
CREATE TABLE other AS SELECT -id AS id, state, x + 0.01 AS x, label FROM v"""

CHANGES = [
    "DELETE FROM t; CALL fill({})",
    "ALTER TABLE t ADD extra int DEFAULT 3",
    "DELETE FROM t; CALL fill({})",
    "ALTER TABLE t ALTER y TYPE numeric",
    "TRUNCATE t; CALL fill({})",
    "ALTER TABLE t DROP extra",
    "DELETE FROM t; CALL fill({})",
    "ALTER TABLE t ALTER y TYPE float8",
]


def class_sizes(state):
    small = 5 + state % 7
    return small, 60 + state % 11 - small


def read(db, source, emit, condition):
    call = "SELECT (data ->> 'state')::int FROM smote(?, 'label', emit => ?, filter => ?)"
    states = db.column(call, source, emit, condition)
    assert states, "the source looked empty"
    small, large = class_sizes(states[0])
    equal(states, states[:1] * (2 * large if emit == "all" else large - small))
    return states[0]


@on_postgres
def sixteen_connections_each_see_one_state(db):
    db.execute(SCHEMA)
    finished = threading.Event()

    def reader():
        calls = list(itertools.product("tv", ["all", "synthetic"], [None, "x >= 0"]))
        seen = set()
        with db.another() as own:
            while len(seen) < STATES_TO_SEE and not finished.is_set():
                seen |= {read(own, *call) for call in calls}

    with ThreadPoolExecutor(READERS) as pool:
        readers = [pool.submit(reader) for _ in range(READERS)]
        try:
            for state, change in enumerate(itertools.cycle(CHANGES), 3):
                db.execute(change.format(state))
                if all(reader.done() for reader in readers):
                    break
        finally:
            finished.set()
    for reader in readers:
        reader.result()


@on_postgres
def a_partition_rewritten_during_the_wait_is_not_empty(db):
    db.execute(SCHEMA)
    for call in [
        "smote('t', 'label')",
        "smote('v', 'label', filter => 'true')",
        "smote_evaluate('v', 'other', 'label')",
        "smote_roc('other', 'v', 'label')",
    ]:
        query = f"SELECT r::text FROM {call} AS r ORDER BY 1"
        expected = db.rows(query)
        with db.another() as reader:
            db.execute("BEGIN; LOCK t0, t1")
            running = start(reader, query)
            wait_until(lambda: waits_for_lock(db, pid_of(reader)), running)
            db.execute("TRUNCATE t0, t1; INSERT INTO t TABLE copy; COMMIT")
            equal(running.result(PATIENCE), expected)


@on_postgres
def a_typed_call_fails_if_the_row_type_changes_under_it(db):
    db.execute(SCHEMA)
    for query in "SELECT * FROM smote(NULL::copy, 'label')", "SELECT smote(NULL::copy, 'label')":
        with db.another() as reader:
            reader.execute(query)  # so that parsing it again needs no lock
            db.execute("BEGIN; LOCK copy")
            running = start(reader, query)
            wait_until(lambda: waits_for_lock(db, pid_of(reader)), running)
            db.execute("ALTER TABLE copy ALTER y TYPE text; COMMIT")
            with raises("do not match", "42804"):
                running.result(PATIENCE)
        db.execute("ALTER TABLE copy ALTER y TYPE float8 USING y::float8")

    db.execute("CREATE VIEW typed AS SELECT * FROM smote(NULL::copy, 'label')")
    db.execute("ALTER TABLE copy ADD extra int")
    equal(len(db.rows("TABLE typed")), 2 * class_sizes(2)[1])


@on_postgres
def a_prepared_statement_notices_a_wider_column(db):
    db.execute("""CREATE TABLE t AS SELECT sqrt(i) AS x, 'abc'::varchar(3) AS w, i <= 8 AS label
                  FROM generate_series(1, 30) i;
                  CREATE TABLE narrow (LIKE t)""")
    for call in "smote(NULL::t, 'label')", "smote(NULL::t, 'label') WITH ORDINALITY":
        for is_planned in False, True:
            db.execute(f"PREPARE fill AS INSERT INTO narrow SELECT x, w, label FROM {call}")
            if is_planned:
                db.execute("EXECUTE fill")
            db.execute("ALTER TABLE t ALTER w TYPE varchar(10); UPDATE t SET w = 'abcdefghij'")
            with raises("do not match", "42804"):
                db.execute("EXECUTE fill")
            with raises("too long", "22001"):
                db.execute("EXECUTE fill")
            db.execute("DEALLOCATE fill; ALTER TABLE t ALTER w TYPE varchar(3) USING 'abc'")


@on_postgres
def a_row_that_another_updates_is_checked_again(db):
    db.execute(SCHEMA)
    bases = "SELECT base FROM smote('t', 'label') WHERE base IS NOT NULL"
    both = f"{bases} UNION ALL SELECT base FROM adasyn('t', 'label')"
    for statement, count in [
        (f"UPDATE w SET n = 1 WHERE id::text IN ({both}) RETURNING id", 3),
        (f"UPDATE w SET n = 1 WHERE n > 99 OR id::text IN ({bases}) RETURNING id", 3),
        (f"SELECT id FROM w WHERE id::text IN ({both}) FOR UPDATE", 3),
        (f"DELETE FROM w WHERE n = 9 OR id::text NOT IN ({bases}) RETURNING id", 0),
    ]:
        db.execute("CREATE TABLE w AS SELECT id, 9 AS n FROM t WHERE id <= 3")
        with db.another() as other:
            db.execute("BEGIN; UPDATE w SET n = 0")
            running = start(other, statement)
            wait_until(lambda: waits_for_lock(db, pid_of(other)), running)
            db.execute("COMMIT")
            equal((statement, len(running.result(PATIENCE))), (statement, count))
        db.execute("DROP TABLE w")


@on_postgres
def two_replaces_at_once_leave_one_set_of_rows(db):
    db.execute(f"{SCHEMA}; CREATE TABLE train (LIKE copy)")
    replace = """SELECT smote_into('train', 'copy', 'label', 'smote', '{"if_exists": "replace"}')"""
    with db.another() as other, db.another() as reader:
        db.execute("BEGIN")
        rows = db.value(replace)
        running = start(other, replace)
        wait_until(lambda: waits_for_lock(db, pid_of(other)), running)
        equal(reader.value("SELECT count(*) FROM train"), 0)
        db.execute("COMMIT")
        running.result(PATIENCE)
        equal(reader.value("SELECT count(*) FROM train"), rows)


@on_postgres
def repeatable_read_keeps_its_snapshot(db):
    db.execute(SCHEMA)
    with db.another() as reader:
        reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
        db.execute("DELETE FROM t; CALL fill(3)")
        equal(read(reader, "t", "synthetic", None), 2)


main()
