"""A file that 0.1.0 wrote, with virtual tables and role comments, opens and reads whole."""

import contextlib
import shutil
import tempfile

from sources import count

from harness import ROOT, SQLite, equal, main, test

# Where the options, and not the data, decide it.
ROW_COUNTS = {
    **dict.fromkeys(["v_smote", "v_borderline"], 90),
    **dict.fromkeys(["v_under", "v_near"], 60),
    "v_named": 93,
    "v_adasyn": 100,
    "v_over": 10,
    "v_split": 20,
    "v_synthetic": 40,
    "v_classes": 2,
    "v_columns": 14,
    "v_compare": 2,
    "v_nearest": 24,
}


@contextlib.contextmanager
def released_file():
    with tempfile.TemporaryDirectory() as directory:
        path = shutil.copy(ROOT / "tests/sqlite/released/0.1.0.db", directory)
        with SQLite(path) as db:
            yield db


@test
def every_virtual_table_has_its_columns_and_its_rows():
    with released_file() as db:
        sources = db.column("SELECT DISTINCT source FROM columns_then")
        equal(len(sources), 21)
        for source in sources:
            then = db.rows("SELECT name, type FROM columns_then WHERE source = ?", source)
            now = db.rows("SELECT name, type FROM pragma_table_info(?)", source)
            equal(now[: len(then)], then)
            rows = len(db.rows(f"SELECT * FROM {source}"))
            assert rows == ROW_COUNTS.get(source, rows) > 0, f"{source} has {rows} rows"


@test
def columns_named_like_later_options_stay_columns():
    with released_file() as db:
        equal(db.rows("SELECT * FROM v_smote LIMIT 80"), db.rows("SELECT * FROM t"))
        equal(db.rows("SELECT * FROM by_label"), [("a", 60, 60, 60), ("b", 30, 30, 30)])
        equal(count(db, "v_smote WHERE partition_by = 1 AND ref IS NOT NULL"), 20)


@test
def role_comments_give_the_roles_that_they_gave():
    with released_file() as db:
        for source in ["made", "pairs_made"]:
            equal(
                db.rows("SELECT column_name, role FROM smote_columns(?, 'label')", source),
                db.rows("SELECT column_name, role FROM roles_then WHERE source = ?", source),
            )


main()
