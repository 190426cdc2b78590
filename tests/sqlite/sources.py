"""The small table that the Python tests of the SQLite host share."""

import contextlib
import tempfile

from harness import SQLite

# Ten rows of class a and four of b, so that a balanced copy has twenty.
CREATE_SOURCE = """
    CREATE TABLE t (id INTEGER PRIMARY KEY, x REAL, label TEXT);
    WITH RECURSIVE series(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM series WHERE i < 14)
    INSERT INTO t SELECT i, i * 0.5, iif(i <= 4, 'b', 'a') FROM series;"""


def create_source(db):
    db.raw.executescript(CREATE_SOURCE)


@contextlib.contextmanager
def database_file():
    """The path of a file that holds the source."""
    with tempfile.TemporaryDirectory() as directory:
        path = f"{directory}/test.db"
        with SQLite(path) as db:
            create_source(db)
        yield path


def count(db, rows):
    return db.value(f"SELECT count(*) FROM {rows}")
