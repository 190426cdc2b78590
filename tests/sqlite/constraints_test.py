"""New rows keep a table's CHECK and generated expressions, which run nothing unsafe."""

from sources import count, create_source, database_file

from harness import SQLite, equal, main, on_sqlite, test

APPEND = """SELECT smote_into('u', 'u', 'label', 'smote',
    '{"if_exists": "append", "emit": "synthetic", "counts": {"b": 60}}')"""


def derive(db, definition, values):
    create_source(db)
    db.raw.executescript(f"CREATE TABLE u {definition}; INSERT INTO u SELECT {values} FROM t")


@on_sqlite
def checks_hold_however_they_are_spelled(db):
    derive(
        db,
        """("a, b" REAL CHECK /* ( */ (u."a, b" NOT BETWEEN 1.15 AND 1.55), [check] REAL,
        kind TEXT COLLATE NOCASE CHECK (kind IN ("p", ')')), label,
        CONSTRAINT apart CHECK (main.u.[check] < 0.35 OR `check` > 0.55 -- )
        ))""",
        "x + 0.1, x * x / 3.7, 'P', label",
    )
    equal(db.value(APPEND), 56)
    assert db.value('SELECT count(DISTINCT "a, b") FROM u') > 24, "the new rows are only copies"


@on_sqlite
def generated_columns_are_computed_afresh_in_any_order_and_type(db):
    derive(
        db,
        """(shown TEXT AS ('$' || whole), whole INTEGER AS (round(square)) STORED,
        square REAL AS (x * x * 10), x REAL, label TEXT) STRICT""",
        "x + id / 977.0, label",
    )
    db.execute("SELECT smote_into('made', 'u', 'label')")
    agree = "square = x * x * 10 AND whole = round(square) AND shown = '$' || whole"
    equal(count(db, f"made WHERE {agree}"), 20)
    assert count(db, "made WHERE x NOT IN (SELECT x FROM u)") > 0


@on_sqlite
def a_foreign_key_of_two_columns_holds(db):
    derive(
        db, "(a, b, x, label, FOREIGN KEY (a, b) REFERENCES pairs)", "x / 3, x * x / 7, x, label"
    )
    db.raw.executescript(
        """CREATE TABLE pairs (a, b, PRIMARY KEY (a, b)); INSERT INTO pairs SELECT a, b FROM u;
        PRAGMA foreign_keys = ON"""
    )
    equal(db.value(APPEND), 56)


@test
def the_applications_functions_are_never_run_and_their_columns_come_from_one_row():
    for trusted in 0, 1:
        with database_file() as path:
            with SQLite(path) as author:
                author.raw.create_function("alarm", 2, lambda *_: 1, deterministic=True)
                author.raw.executescript(
                    """CREATE TABLE u (a REAL, b REAL, x REAL, label, CHECK (alarm(a, b)));
                    INSERT INTO u SELECT x / 3, 1 / x, x / 7, label FROM t"""
                )
            with SQLite(path) as db:
                db.execute(f"PRAGMA trusted_schema = {trusted}")
                db.execute("SELECT * FROM u")
                alarms = []
                db.raw.create_function("alarm", 2, lambda *row, log=alarms: log.append(row) or 1)
                db.execute("SELECT smote_into('made', 'u', 'label')")
                equal(alarms, [])
                equal(count(db, "made WHERE (a, b) IN (SELECT a, b FROM u)"), 20)


main()
