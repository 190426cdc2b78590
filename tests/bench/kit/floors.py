"""What the host costs without us. Each needs "source", and all but the scan our "result"."""

import contextlib

from .databases import drop_result, time_statement
from .timing import best_of

JSON_PAIRS = 60  # SQLite 3.40 allows a function 127 arguments


@contextlib.contextmanager
def result_kept(db):
    """Moves "result" to "kept", for statements that make it anew."""
    db.execute("ALTER TABLE result RENAME TO kept")
    yield
    drop_result(db)
    db.execute("ALTER TABLE kept RENAME TO result")


def time_selecting(db, columns):
    with result_kept(db):
        return time_statement(db, f"CREATE TABLE result AS SELECT {columns} FROM kept")


def _tests_of_every_cell(table):
    """The last column comes first, as in our own scan, and no test is ever true."""
    types = list(reversed(table.types.items()))
    numbers = " + ".join(name for name, kind in types if kind != "text")
    tests = [f"{name} LIKE '?'" for name, kind in types if kind == "text"]
    tests += [f"{numbers} = 0.123456789"] if numbers else []
    return " OR ".join(tests)


def time_scan(db, table):
    query = f"SELECT count(*) FROM source WHERE {_tests_of_every_cell(table)}"
    return best_of(lambda: db.value(query))


def time_one_pass(db, table, share):
    """Reads every cell, as choosing roles must, and stores that share of the rows."""
    draw = "random()" if db.host == "postgres" else "0.5 + random() / 1.8446744e19"
    keeps = f"CASE WHEN {_tests_of_every_cell(table)} THEN false ELSE {draw} < {share} END"
    with result_kept(db):
        return time_statement(db, f"CREATE TABLE result AS SELECT * FROM source WHERE {keeps}")


def time_hosts_json(db, table):
    """Of a "result" that has the table's own columns."""
    if db.host == "postgres":
        return time_selecting(db, "row_to_json(kept)")
    pairs = [f"'{name}', {name}" for name in table.types]
    groups = (pairs[start : start + JSON_PAIRS] for start in range(0, len(pairs), JSON_PAIRS))
    return time_selecting(db, ", ".join(f"json_object({', '.join(group)})" for group in groups))


def floors(db, table, form):
    found = {"scanning the source": time_scan(db, table)}
    share = db.value("SELECT count(*) FROM result") / len(table)
    if share < 1:
        found["one pass that keeps as many rows"] = time_one_pass(db, table, share)
    if form != "json":
        return found | {"copying the result": time_selecting(db, "*")}
    # A plain copy would find its text compressed already.
    anew = "label, CAST(data AS text) || '' AS data, synthetic, base, neighbor, gap"
    return found | {"storing the result": time_selecting(db, anew)}
