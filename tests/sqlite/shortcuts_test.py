"""The aggregate scanner, the direct copy and the row pipe give what plain SQL gives."""

import json
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

from sources import count, create_source

from harness import (
    EXTENSION,
    SANITIZED,
    Skip,
    SQLite,
    add_test,
    equal,
    main,
    on_sqlite,
    raises,
    test,
)
from harness.dialect import quote_text

TYPES = ["", "TEXT", "REAL", "INTEGER", "NUMERIC", "BLOB", "TEXT COLLATE NOCASE"]
VALUES = [None, 0, 7, -(2**63), 2.0, -0.0, 0.1, "", "007", "1e3", "a", "A ", "é" * 40, b"", b"\0"]
CONSTANTS = ["0", "NULL", "'a'", "2.0", "x'00'"]
FILTERS = [
    None,
    None,
    "x > 2",
    "n > 20 OR n < 9",
    "label IN ('b', 'a') AND n % 7 <> 0",
    "x > 1 AND n IN (SELECT n FROM t WHERE n <> 5)",
]


def exactly(rows):
    """Tells 1 from 1.0, and 0.0 from -0.0."""
    return [repr(tuple(row)) for row in rows]


def random_table(db, draw):
    """Makes t: n, x, a label, and columns of anything. Returns its order, for ORDER BY."""
    extras = [f"c{i} {draw.choice(TYPES)}" for i in range(draw.choice([0, 2, 9, 120]))]
    key, options, order = draw.choice(
        [
            ("", "", "rowid"),
            (" PRIMARY KEY", "", "rowid"),
            (" UNIQUE", "", "rowid"),
            (" PRIMARY KEY", "WITHOUT ROWID", "n"),
            (" PRIMARY KEY DESC", "WITHOUT ROWID", "n DESC"),
        ]
    )
    columns = ", ".join([f"n INTEGER{key}", "x REAL", "label TEXT", *extras])
    db.execute(f"CREATE TABLE t ({columns}) {options}")
    db.insert(
        "t",
        [
            (n, (n * 17 % 31) + 0.25, "ab"[n % 3 == 0], *draw.choices(VALUES, k=len(extras)))
            for n in draw.sample(range(1, 31), 30)
        ],
    )
    if draw.random() < 0.3:
        db.execute(f"ALTER TABLE t ADD later {draw.choice(['DEFAULT 7', 'AS (x * 2)', 'TEXT'])}")
    for i, indexed in enumerate(["x", "label, x", "x DESC, label, n"]):
        if draw.random() < 0.5:
            db.execute(f"CREATE INDEX index{i} ON t ({indexed})")
    return order


def random_view(db, draw):
    """Makes v. Returns whether its rows have an order."""
    constant = draw.choice(CONSTANTS)
    constants = "".join(f", {constant} AS k{i}" for i in range(draw.choice([1, 19, 200, 298])))
    query = draw.choice(
        [
            f"SELECT * {constants} FROM t",
            f"SELECT n, x, label {constants} FROM t ORDER BY x DESC",
            "SELECT *, x AS again, x AS once_more FROM t ORDER BY n LIMIT 28",
            "SELECT * FROM t WHERE n < 15 UNION ALL SELECT * FROM t WHERE n >= 15",
            "SELECT n, x, label, 1 AS odd FROM t UNION ALL SELECT 40, 3.5, 'a', '007'",
            "SELECT DISTINCT * FROM t",
            "SELECT n, sum(x) AS x, min(label) AS label, count(*) AS one FROM t GROUP BY n",
            "SELECT *, rank() OVER (ORDER BY x) AS place FROM t",
            "SELECT t.*, u.x AS other FROM t LEFT JOIN t AS u ON u.n = t.n + 9",
        ]
    )
    db.execute(f"CREATE {draw.choice(['', 'TEMP'])} VIEW v AS {query}")
    return query.endswith("ORDER BY x DESC")


def hide_columns(db, *names):
    def authorize(action, table, column, *_):
        hidden = action == sqlite3.SQLITE_READ and table == "t" and column in names
        return sqlite3.SQLITE_IGNORE if hidden else sqlite3.SQLITE_OK

    db.raw.set_authorizer(authorize)


def random_connection(db, draw):
    for pragma in ["count_changes", "full_column_names", "automatic_index"]:
        db.execute(f"PRAGMA {pragma} = {draw.randrange(2)}")
    if draw.random() < 0.3:
        db.raw.setlimit(sqlite3.SQLITE_LIMIT_FUNCTION_ARG, draw.choice([5, 8]))
    if draw.random() < 0.3:
        hide_columns(db, "c1")
    if draw.random() < 0.5:
        db.execute("BEGIN")


def every_route_agrees(seed):
    draw = random.Random(seed)
    with SQLite() as db:
        db.execute(f"PRAGMA encoding = '{draw.choice(['UTF-8', 'UTF-8', 'UTF-16le'])}'")
        order, source = random_table(db, draw), draw.choice("tv")
        arrange = list if random_view(db, draw) or source == "t" else sorted
        random_connection(db, draw)
        condition = draw.choice(FILTERS)
        query = db.raw.execute(
            f"SELECT * FROM {source} WHERE {condition or 1}"
            + f" ORDER BY {order}" * (source == "t")
        )
        originals, names = exactly(query), [column[0] for column in query.description]
        roles = json.dumps({name: "carried" for name in names if name not in ("n", "x", "label")})
        method = draw.choice(["smote", "random_oversample", "adasyn"])

        def write(target, **options):
            options = json.dumps({"roles": roles, "filter": condition, **options})
            into = "SELECT smote_into(?, ?, 'label', ?, ?)"
            written = db.value(into, target, source, method, options)
            equal(written, count(db, target))
            return exactly(db.rows(f"SELECT * FROM {target}"))

        rows = write("copied")
        assert len(rows) > len(originals)
        equal(arrange(rows[: len(originals)]), arrange(originals))

        # A filter turns the direct copy off, and so does an existing target.
        equal(arrange(write("piped", filter=condition or "1")), arrange(rows))
        equal(arrange(write("piped", if_exists="replace")), arrange(rows))

        literal = quote_text(condition) if condition else "NULL"
        arguments = f"{source}, label, roles => '{roles}', filter => {literal}"
        db.raw.execute(f"CREATE VIRTUAL TABLE temp.live USING {method}({arguments})")
        # An ordinary INSERT takes neither shortcut.
        db.execute("DELETE FROM piped")
        db.execute("INSERT INTO piped SELECT * FROM live")
        equal(arrange(exactly(db.rows("SELECT * FROM piped"))), arrange(rows))

        shape = draw.choice(
            [
                "SELECT * FROM {}",
                "SELECT label, count(*), max(x) FROM {} GROUP BY label",
                "SELECT t.n, s.x FROM t LEFT JOIN {} AS s ON s.x = t.x",
                "SELECT a.x, b.label FROM {0} AS a JOIN {0} AS b ON a.x < b.x - 20",
                "SELECT n, (SELECT count(*) FROM {} AS s WHERE s.x < t.x) FROM t",
                "SELECT x FROM {0} WHERE label = 'b' OR x > 9 UNION SELECT n FROM {0}",
            ]
        )
        live, stored = (sorted(exactly(db.rows(shape.format(name)))) for name in ("live", "copied"))
        equal(live, stored)


def random_cases(first):
    for seed in range(first, first + (5 if SANITIZED else 25)):
        try:
            every_route_agrees(seed)
        except Exception as error:
            raise AssertionError(f"seed {seed}") from error


for first in range(0, 100, 25):
    add_test(f"random schemas, views and statements, from seed {first}", random_cases, first)


@on_sqlite
def identical_constant_columns_lose_no_row(db):
    create_source(db)
    for constant, width, most_arguments in [("0", 200, 127), ("0", 298, 127), ("NULL", 19, 8)]:
        constants = ", ".join(f"{constant} AS c{i}" for i in range(width))
        db.raw.setlimit(sqlite3.SQLITE_LIMIT_FUNCTION_ARG, most_arguments)
        db.execute(f"CREATE VIEW v{width} AS SELECT x, label, {constants} FROM t")
        db.execute(f"CREATE VIRTUAL TABLE s{width} USING smote(v{width}, label)")
        equal((count(db, f"smote('v{width}', 'label')"), count(db, f"s{width}")), (20, 20))


@on_sqlite
def counting_changes_does_not_disturb_smote_into(db):
    create_source(db)
    db.execute("PRAGMA count_changes = 1")
    for if_exists, rows in [("error", 20), ("replace", 20), ("append", 40)]:
        into = "SELECT smote_into('made', 't', 'label', 'smote', json_object('if_exists', ?))"
        equal((db.rows(into, if_exists), count(db, "made")), ([(20,)], rows))


@on_sqlite
def an_index_does_not_reorder_filtered_rows_or_those_without_a_rowid(db):
    create_source(db)
    db.raw.executescript(
        """UPDATE t SET x = -x; CREATE INDEX by_x ON t (x);
        CREATE TABLE u (a, b, x, label, PRIMARY KEY (a, b)) WITHOUT ROWID;
        INSERT INTO u SELECT id, 0, x, label FROM t; CREATE INDEX covering ON u (x, label)"""
    )
    originals = (
        "SELECT base, data ->> 'x' FROM smote(?, 'label') WHERE filter = ? AND NOT synthetic"
    )
    for source, key in [("t", "id"), ("u", "a")]:
        for condition in [None, "x > -9 AND x < 0", f"{key} > 7 OR {key} <= 7"]:
            equal(db.rows(originals, source, condition), [(i, -i / 2) for i in range(1, 15)])


@on_sqlite
def an_index_still_serves_a_filter(db):
    create_source(db)
    db.execute("CREATE INDEX by_x ON t (x)")
    seen = []
    db.raw.create_function("watched", 1, lambda x: seen.append(x) or 1)
    db.execute("SELECT * FROM smote('t', 'label') WHERE filter = 'watched(x) AND x > 0 AND x < 5'")
    equal(len(seen), 9)


@on_sqlite
def the_applications_own_nocase_decides_the_classes(db):
    def compare(a, b):
        a, b = a.replace("c", "b"), b.replace("c", "b")
        return (a > b) - (a < b)

    db.raw.create_collation("NOCASE", compare)
    create_source(db)
    db.raw.executescript(
        """CREATE TABLE u (x, label TEXT COLLATE NOCASE);
        INSERT INTO u SELECT x, iif(id <= 2, 'c', label) FROM t;
        CREATE VIEW v AS SELECT * FROM u WHERE x < 3
        UNION ALL SELECT x, label FROM t WHERE x >= 3"""
    )
    equal(db.column("SELECT count(*) FROM u GROUP BY label ORDER BY 1"), [4, 10])
    for source in "uv":
        equal(
            db.column("SELECT row_count FROM smote_classes(?, 'label') ORDER BY 1", source), [4, 10]
        )


@on_sqlite
def a_column_that_the_authorizer_hides_is_not_copied(db):
    create_source(db)
    db.raw.executescript(
        """ALTER TABLE t RENAME TO old; CREATE TABLE t (x REAL, secret TEXT, label TEXT);
        INSERT INTO t SELECT x, 'hidden', label FROM old"""
    )
    hide_columns(db, "secret")
    db.execute("SELECT smote_into('made', 't', 'label')")
    equal(db.rows("SELECT count(*), count(secret) FROM made"), [(20, 0)])


@on_sqlite
def an_authorizer_that_ignores_our_statements_gives_an_error_and_no_table(db):
    create_source(db)
    for ignored in [
        (sqlite3.SQLITE_FUNCTION, None, "smote_internal_feed"),
        (sqlite3.SQLITE_FUNCTION, None, "smote_internal_cell"),
        (sqlite3.SQLITE_INSERT, "made", None),
    ]:
        db.raw.set_authorizer(lambda *asked, no=ignored: sqlite3.SQLITE_IGNORE * (asked[:3] == no))
        with raises("authorizer ignores"):
            db.execute("SELECT smote_into('made', 't', 'label')")
        equal(count(db, "sqlite_master"), 1)


@on_sqlite
def a_write_by_the_same_connection_during_the_call_is_not_half_seen(db):
    def write_once(statement):
        if "SAVEPOINT" in statement:
            db.raw.execute("INSERT INTO t VALUES (99, 0.75, 'a')")

    create_source(db)
    db.raw.set_trace_callback(write_once)
    db.execute("SELECT smote_into('made', 't', 'label')")
    equal(db.column("SELECT count(*) FROM made GROUP BY label"), [10, 10])
    equal(count(db, "t"), 15)


@test
def a_second_copy_of_sqlite_in_the_process_is_refused():
    if SANITIZED:
        raise Skip("ASan does not allow RTLD_DEEPBIND")
    loaded = next(
        line for line in Path("/proc/self/maps").read_text().split() if "libsqlite3" in line
    )
    program = f"""
import ctypes, os, sqlite3, sys
first = sqlite3.connect(":memory:")
first.enable_load_extension(True)
first.load_extension({str(EXTENSION)!r})
library = ctypes.CDLL(sys.argv[1], os.RTLD_DEEPBIND)
second, message = ctypes.c_void_p(), ctypes.c_char_p()
library.sqlite3_open(b":memory:", ctypes.byref(second))
library.sqlite3_enable_load_extension(second, 1)
library.sqlite3_load_extension(second, {bytes(EXTENSION)!r}, None, ctypes.byref(message))
print(message.value, first.execute("SELECT smote_config('threads', 3)").fetchall())"""
    with tempfile.TemporaryDirectory() as directory:
        copy = shutil.copy(loaded, f"{directory}/other_sqlite.so")
        printed = subprocess.check_output([sys.executable, "-c", program, copy], text=True)
    assert "another copy of SQLite" in printed and "[(3,)]" in printed, printed


main()
