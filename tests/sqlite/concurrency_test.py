"""Other connections write, alter and lock while we read."""

import itertools
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor

from sources import count, database_file

from harness import HostError, SQLite, equal, main, raises, test


def connect(path):
    db = SQLite(path)
    db.raw.executescript("PRAGMA busy_timeout = 600000; PRAGMA synchronous = OFF")
    return db


def write_next_version(db):
    """In version v, every x is v and the large class has 10 + v % 5 rows."""
    db.execute("BEGIN IMMEDIATE")
    version = db.value("SELECT max(x) + 1 FROM t")
    db.execute("DELETE FROM t WHERE id > 14")
    db.execute("INSERT INTO t (label) SELECT 'a' FROM t LIMIT ?", int(version % 5))
    db.execute("UPDATE t SET x = ?", version)
    if version % 8 in (0, 4):
        db.execute("ALTER TABLE t " + ("DROP extra" if version % 8 == 0 else "ADD extra"))
    db.execute("COMMIT")


def check_snapshot(versions, width=None):
    version = versions[0]
    equal(versions, [version] * int(2 * (10 + version % 5)))
    assert width in (None, 4 if version % 8 >= 4 else 3), f"{width} columns in version {version}"
    return version


def read_by_name(db, _):
    query = """SELECT data ->> 'x', (SELECT count(*) FROM json_each(data))
        FROM smote('t', 'label')"""
    rows = db.rows(query)
    return check_snapshot([x for x, _ in rows], rows[0][1])


def read_stored(db, _):
    rows = db.rows("SELECT * FROM stored")
    return check_snapshot([row[1] for row in rows], len(rows[0]))


def read_copy(db, target):
    db.execute("SELECT smote_into(?, 't', 'label')", target)
    rows = db.rows(f"SELECT * FROM {target}")
    db.execute(f"DROP TABLE {target}")
    return check_snapshot([row[1] for row in rows], len(rows[0]))


def prepare(path):
    with connect(path) as db:
        db.raw.executescript(
            """PRAGMA journal_mode = WAL; UPDATE t SET x = 0;
            CREATE VIRTUAL TABLE stored USING smote(t, label)"""
        )


@test
def sixteen_connections_each_see_one_snapshot():
    def read(path, number):
        reader = [read_by_name, read_stored, read_copy, read_copy][number % 4]
        target = f"{'temp' if number % 4 == 2 else 'main'}.copy{number}"
        versions, retries = [], itertools.count()
        with connect(path) as db:
            while len(versions) < 20 or len(set(versions)) < 3:
                try:
                    versions.append(reader(db, target))
                except HostError as error:
                    # SQLite itself gives up, now and then, on a schema that keeps changing.
                    assert "schema has changed" in str(error) and next(retries) < 10, error
                assert not done.is_set()

    def write(path):
        try:
            with connect(path) as db:
                while not done.wait(0.002):
                    write_next_version(db)
        finally:
            done.set()

    done = threading.Event()
    with database_file() as path, ThreadPoolExecutor(18) as pool:
        prepare(path)
        writers = [pool.submit(write, path) for _ in range(2)]
        try:
            list(pool.map(read, [path] * 16, range(16)))
        finally:
            done.set()
            for writer in writers:
                writer.result()


@test
def a_commit_between_any_two_of_our_statements_does_not_show():
    def write_now(_):
        if next(statements) == moment and not holds_lock():
            for _ in range(4):
                write_next_version(other)

    def holds_lock():
        try:
            other.raw.executescript("BEGIN IMMEDIATE; COMMIT")
        except sqlite3.OperationalError:
            return True
        return False

    with database_file() as path:
        prepare(path)
        with connect(path) as db, connect(path) as other:
            other.execute("PRAGMA busy_timeout = 0")
            for target in ["temp.made", "main.made"]:
                for moment in itertools.count():
                    statements = itertools.count()
                    db.raw.set_trace_callback(write_now)
                    last = read_copy(db, target)
                    if next(statements) <= moment:
                        break
            assert last > 40


@test
def virtual_tables_follow_another_connections_alter_table():
    with database_file() as path:
        prepare(path)
        with connect(path) as db, connect(path) as other:
            db.execute("SELECT * FROM t")
            other.execute("ALTER TABLE t ADD first")
            equal(len(db.rows("SELECT * FROM stored")[0]), 4)
            db.execute("CREATE VIRTUAL TABLE temp.v USING smote(t, label)")
            other.execute("ALTER TABLE t ADD second")
            with raises("Run the query again"):
                db.execute("SELECT * FROM v")
            equal(len(db.rows("SELECT * FROM v")[0]), 5)


@test
def a_locked_database_is_an_error_that_leaves_nothing():
    with database_file() as path, SQLite(path) as db, SQLite(path) as other:
        db.execute("PRAGMA busy_timeout = 0")
        # These stop the reading, the writing and the commit.
        for lock in ["BEGIN EXCLUSIVE", "BEGIN IMMEDIATE", "BEGIN; SELECT * FROM t"]:
            other.raw.executescript(lock)
            with raises("database is locked"):
                db.execute("SELECT smote_into('made', 't', 'label')")
            assert not db.raw.in_transaction
            other.execute("COMMIT")
            other.raw.executescript("BEGIN EXCLUSIVE; COMMIT")
            equal(count(db, "sqlite_master"), 1)


main()
