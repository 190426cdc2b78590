"""Cancels, full disks, crashes and limits: an error each time, and nothing left behind."""

import contextlib
import functools
import os
import re
import resource
import signal
from pathlib import Path

from watching import PATIENCE, pid_of, start, wait_until

from harness import Postgres, Server, add_test, equal, main, raises, test

MEGABYTE = 1 << 20
ENDLESS = '{"true": 900000000}'
FEATURES = ", ".join(f"random() AS x{i}" for i in range(24))
TABLES = f"""
CREATE TABLE small AS
    SELECT i AS id, random() AS x, repeat('n', 500) AS note, i <= 10 AS label
    FROM generate_series(1, 30) i;
CREATE TABLE large AS SELECT {FEATURES}, i % 3 = 0 AS label FROM generate_series(1, 100000) i;
CREATE VIEW endless AS
    SELECT small.* FROM (SELECT generate_series(1, 1e12::bigint)) AS copies, small;
CREATE VIEW stalls_after_spilling AS
    SELECT i + 0.5::float8 AS x, repeat('n', 10000) AS note, i % 3 = 0 AS label
    FROM generate_series(1, 5000) i WHERE i < 5000 OR pg_sleep(i) IS NULL;
CREATE FUNCTION stall() RETURNS boolean STABLE LANGUAGE sql AS 'SELECT pg_sleep(999) IS NULL';
"""


@functools.cache
def database():
    settings = {"smote.threads": 3, "shared_buffers": "32MB", "autovacuum": "off"}
    db = Postgres(Server(settings | {"temp_file_limit": "4GB"}))
    db.execute(TABLES)
    return db


def threads_of(pid):
    try:
        return len(os.listdir(f"/proc/{pid}/task"))
    except (FileNotFoundError, ProcessLookupError):
        return 0


def has_temporary_file(watcher, pid=None):
    return watcher.value("SELECT count(*) > 0 FROM pg_ls_tmpdir()")


def is_sleeping(watcher, pid):
    return watcher.column("SELECT wait_event FROM pg_stat_activity WHERE pid = ?", pid) == [
        "PgSleep"
    ]


def has_spilled(watcher, pid):
    return is_sleeping(watcher, pid) and has_temporary_file(watcher)


def has_workers(watcher, pid):
    return threads_of(pid) > 1


def activity_of(watcher, pid):
    return watcher.value("SELECT query FROM pg_stat_activity WHERE pid = ?", pid)


def is_returning(watcher, pid):
    return re.fullmatch(r"/\* smote: returning rows, \d+% \*/ (.*)", activity_of(watcher, pid))


def is_writing(watcher, pid):
    held = "SELECT count(*) FROM pg_locks WHERE pid = ? AND mode = 'AccessExclusiveLock'"
    return watcher.value(held, pid) > 0


@contextlib.contextmanager
def leaving_nothing():
    """Yields a connection to misuse, and one to watch it."""
    with database().another() as db, database().another() as watcher:
        pid = pid_of(db)
        size = watcher.value("SELECT pg_database_size(current_database())")
        yield db, watcher
        if db.raw.closed:
            wait_until(lambda: threads_of(pid) == 0)
        else:
            equal(threads_of(pid), 1)
            equal(db.value("SELECT count(*) FROM smote('small', 'label')"), 40)
        assert not has_temporary_file(watcher)
        equal(watcher.value("SELECT to_regclass('made')"), None)
        assert watcher.value("SELECT pg_database_size(current_database())") < size + MEGABYTE


# Each statement stays in its phase for long, and the function sees that it has got there.
PHASES = {
    "counting": (
        "smote(NULL::small, 'label', emit => 'synthetic', filter => 'x < 0 OR stall()')",
        is_sleeping,
    ),
    "reading": ("smote_into('made', 'stalls_after_spilling', 'label')", has_spilled),
    "reading under a filter": (
        "smote('stalls_after_spilling', 'label', filter => 'x > 0')",
        has_spilled,
    ),
    "searching": ("smote_into('made', 'large', 'label', 'adasyn', '{\"k\": 300}')", has_workers),
    "training": ("smote_compare('large', 'label', '[\"none\"]', 'forest')", has_workers),
    "returning": (f"smote('small', 'label', counts => '{ENDLESS}')", is_returning),
    "storing": (
        f"smote('large', 'label', counts => '{ENDLESS}') WITH ORDINALITY",
        has_temporary_file,
    ),
    "writing": (
        f"smote_into('made', 'small', 'label', 'smote', '{{\"counts\": {ENDLESS}}}')",
        is_writing,
    ),
}
WAYS = {
    "cancel": ("pg_cancel_backend", "due to user request", "57014"),
    "termination": ("pg_terminate_backend", "due to administrator command", None),
}


def is_stopped(phase, way):
    call, has_arrived = PHASES[phase]
    function, message, state = WAYS[way]
    with leaving_nothing() as (db, watcher):
        pid = pid_of(db)
        running = start(db, f"SELECT count(*) FROM {call}")
        wait_until(lambda: has_arrived(watcher, pid), running)
        watcher.execute(f"SELECT {function}(?)", pid)
        with raises(message, state):
            running.result(PATIENCE)


def times_out(phase):
    with leaving_nothing() as (db, _), raises("statement timeout", "57014"):
        db.execute(f"SET LOCAL statement_timeout = 300; SELECT count(*) FROM {PHASES[phase][0]}")


for phase in PHASES:
    for way in WAYS:
        add_test(f"{way} while {phase}", is_stopped, phase, way)
    add_test(f"timeout while {phase}", times_out, phase)


@test
def progress_shows_in_pg_stat_activity():
    for phase in "returning", "storing":
        sql = f"SELECT count(*) FROM {PHASES[phase][0]}"
        with leaving_nothing() as (db, watcher):
            pid = pid_of(db)
            running = start(db, sql)
            equal(wait_until(functools.partial(is_returning, watcher, pid), running)[1], sql)
            watcher.execute("SELECT pg_cancel_backend(?)", pid)
            with raises("due to user request"):
                running.result(PATIENCE)
            equal(activity_of(watcher, pid), sql)
    assert "CONTEXT:  smote: returning rows" in database().server.log()


@test
def a_scan_that_is_given_up_leaves_nothing():
    rows = f"SELECT data FROM {PHASES['storing'][0].removesuffix(' WITH ORDINALITY')}"
    spill = "SET LOCAL smote.memory_limit = '80MB'; SET LOCAL temp_file_limit = '100MB'"
    with leaving_nothing() as (db, watcher):
        db.execute(f"BEGIN; {spill}; DECLARE paused CURSOR FOR {rows}; MOVE 30000 IN paused")
        assert has_temporary_file(watcher)
        wait_until(lambda: threads_of(pid_of(db)) == 1)
        db.execute("COMMIT")
    with leaving_nothing() as (db, _), raises("division by zero"):
        db.execute(f"{spill}; SELECT data, 1 / (30000 - row_number() OVER ()) FROM ({rows}) AS r")


@test
def the_memory_limit_bounds_the_connection():
    call = "SELECT x0 FROM smote(NULL::large, 'label', k => 1, filter => 'x0 < 0.3')"

    def megabytes():
        status = Path(f"/proc/{pid_of(db)}/status").read_text()
        return int(re.search(r"RssAnon:\s*(\d+)", status)[1]) / 1024

    with leaving_nothing() as (db, _):
        db.execute("SET smote.memory_limit = '32MB'; SET work_mem = '64kB'; BEGIN")
        rows = db.column(call)
        before = megabytes()
        for i in range(12):
            db.execute(f"DECLARE c{i} CURSOR FOR {call}; MOVE 1 IN c{i}")
        assert megabytes() < before + 32, f"{megabytes() - before} MB"
        equal(db.column("FETCH ALL IN c11"), rows[1:])
        rescans = f"SELECT ({call} OFFSET i LIMIT 1) FROM unnest('{{5, 0, 9}}'::int[]) i"
        equal(db.column(rescans), [rows[5], rows[0], rows[9]])
        db.execute("COMMIT")
        equal(db.column(" UNION ALL ".join([call] * 6)), rows * 6)


@test
def compressed_values_are_spilled_as_they_are_stored():
    with leaving_nothing() as (db, _):
        db.execute("""BEGIN; CREATE TABLE prose AS
            SELECT random() AS x, repeat(md5(i::text), 3000) AS a, 'between' || i % 2 AS b,
                repeat(md5(i::text), i % 9 * 40)::bytea AS c, i % 10 = 0 AS label
            FROM generate_series(1, 300) i""")
        calls = [
            "smote(NULL::prose, 'label')",
            "tomek_links('prose', 'label')",
            "smote_classes('prose', 'label')",
            "smote_columns('prose', 'label')",
        ]
        digests = [f"SELECT sum(hashtext(r::text)) FROM {call} r" for call in calls]
        digests[1] = f"SELECT sum(hashtext(data::text)) FROM {calls[1]}"
        expected = [db.value(digest) for digest in digests]
        db.execute("""SET LOCAL smote.memory_limit = '24MB'; SET LOCAL work_mem = '1GB';
                      SET LOCAL temp_file_limit = '1MB'""")
        equal([db.value(digest) for digest in digests], expected)
        db.execute("ROLLBACK")


@test
def temp_file_limit_holds():
    for call in "smote_into('made', 'endless', 'label')", PHASES["storing"][0]:
        with leaving_nothing() as (db, _), raises("temp_file_limit", "53400"):
            db.execute(f"SET LOCAL temp_file_limit = '4MB'; SELECT count(*) FROM {call}")


@contextlib.contextmanager
def capped(kind, cap):
    """Restarts the server under one of the kernel's limits, and again without."""
    server = database().server
    before = resource.getrlimit(kind)
    server.stop()
    resource.setrlimit(kind, (cap, before[1]))
    try:
        server.start()
        resource.setrlimit(kind, before)
        yield
    finally:
        resource.setrlimit(kind, before)
        server.stop()
        server.start()


@test
def a_full_disk_is_an_error():
    with capped(resource.RLIMIT_FSIZE, 24 * MEGABYTE + 100):
        for call, message in [
            ("smote_into('made', 'endless', 'label')", "could not use a temporary file"),
            ("smote('endless', 'label', filter => 'x > 0')", "could not use a temporary file"),
            (PHASES["storing"][0], "could not write to file"),
            (PHASES["writing"][0], "could not extend file"),
        ]:
            with leaving_nothing() as (db, _), raises(message):
                db.execute(f"SELECT count(*) FROM {call}")


PAST_LIMITS = [
    ("smote('large', 'label', k => 1001)", "k must be .* 1000", "22023"),
    ("smote('classes', 'label')", "limit of 10000 classes", "54000"),
    ("smote('loose_classes', 'label')", "limit of 10000 classes", "54000"),
    ("smote('endless_classes', 'label')", "limit of 10000 classes", "54000"),
    ("smote('wide', 'label')", "65537 features, past the limit of 65536", "54000"),
    ("smote('small', 'label', counts => '{\"true\": 1000000011}')", "limit of 1000000000", "54000"),
    ("smote('small', 'label', counts => '{\"true\": 1e30}')", "limit of 1000000000", "54000"),
    ("adasyn('longer', 'label')", "memory limit of 64 MB", "53400"),
]


@test
def limits_are_refused_under_a_cap():
    with capped(resource.RLIMIT_AS, 1024 * MEGABYTE):
        with database().another() as db:
            db.execute("""
                CREATE EXTENSION citext;
                CREATE VIEW classes AS
                    SELECT random() AS x, i / 2 AS label FROM generate_series(0, 20001) i;
                CREATE VIEW loose_classes AS SELECT x, ('c' || label)::citext AS label FROM classes;
                CREATE VIEW endless_classes AS
                    SELECT random() AS x, generate_series(1, 1e12::bigint) AS label;
                CREATE VIEW wide AS SELECT array_fill(x, '{65537}') AS x, label FROM small;
                CREATE VIEW longer AS SELECT large.* FROM large, generate_series(1, 10)""")
        for call, message, state in PAST_LIMITS:
            with leaving_nothing() as (db, _), raises(message, state):
                db.execute("SET statement_timeout = '60s'; SET smote.memory_limit = '64MB'")
                db.execute(f"SELECT count(*) FROM {call}")
        # Without our limit, the kernel's refusal is an error too.
        with leaving_nothing() as (db, _), raises("out of memory", "53200"):
            db.execute("SET statement_timeout = '60s'; SET smote.memory_limit = '1TB'")
            db.execute("SELECT count(*) FROM smote('longer', 'label', k => 1000)")


@test
def nothing_has_crashed_the_server():
    assert "terminated by signal" not in database().server.log()


@test
def a_killed_backend_leaves_no_target():
    server = database().server
    with database().another() as db, database().another() as watcher:
        pid = pid_of(db)
        size = "SELECT pg_database_size(current_database())"
        before = watcher.value(size)
        running = start(db, f"SELECT {PHASES['writing'][0]}")
        wait_until(lambda: watcher.value(size) > before + MEGABYTE, running)
        os.kill(pid, signal.SIGKILL)
        with raises("closed the connection"):
            running.result(PATIENCE)
    wait_until(lambda: "reinitializing" in server.log())
    server.wait_until_ready()
    with database().another() as db:
        equal(db.value("SELECT to_regclass('made')"), None)
        equal(db.value("SELECT smote_into('made', 'small', 'label')"), 40)
    server.stop("immediate")
    server.start()
    with database().another() as db:
        equal(db.value("SELECT count(*) FROM made"), 40)


main()
