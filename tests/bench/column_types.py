"""Columns of each common type, beside a plain copy of the result."""

from .kit import Report, databases, scaled, time_selecting, time_statement
from .kit.report import verdict

COLUMNS = 6
GOAL = 1.5
HAVE_GOAL = {"category", "date as text", "time as text", "numeric"}
SOME_TIME = "timestamp '2020-01-01' + random() * interval '999 days'"
SOME_SECOND = "1600000000 + abs(random() % 99999999), 'unixepoch'"
VALUES = {
    "sqlite": {
        "double": "random() / 1e18",
        "category": "'c' || abs(random() % 5)",
        "free text": "hex(randomblob(16))",
        "date as text": f"date({SOME_SECOND})",
    },
    "postgres": {
        "double": "random()",
        "category": "'c' || (random() * 4)::int",
        "time as text": f"({SOME_TIME})::timestamp(0)::text",
        "numeric": "random()::numeric",
        "float4[]": "ARRAY[random(), random(), random(), random()]::float4[]",
    },
}


def make_source(db, value, rows):
    columns = ", ".join(f"{value} AS c{i}" for i in range(COLUMNS))
    db.execute("DROP TABLE IF EXISTS source")
    db.execute(
        f"""CREATE TABLE source AS
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {rows})
        SELECT {VALUES[db.host]["double"]} AS x, {columns}, i % 20 = 0 AS label FROM n"""
    )
    if db.host == "postgres":
        db.execute("VACUUM ANALYZE source")


def run():
    rows = scaled(100_000)
    report = Report(
        f"`smote_into` on {rows:,} rows, 5% minority: a double and {COLUMNS} columns of the type.",
        *("Host", "Type", "Ours", "Plain copy", "Times as long", "Goal"),
    )
    for db in databases():
        for name, value in VALUES[db.host].items():
            with report.case(db.host, name):
                make_source(db, value, rows)
                ours = time_statement(db, "SELECT smote_into('result', 'source', 'label')")
                assert ours.result == 2 * (rows - rows // 20), f"{ours.result} rows"
                copy = time_selecting(db, "*")
                times = ours.seconds / copy.seconds
                outcome = verdict(f"at most {GOAL}", times <= GOAL) if name in HAVE_GOAL else ""
                report.row(db.host, name, ours, copy, f"{times:.2f}", outcome)
