"""What finding and keeping rules costs."""

import json

from harness import Skip, load_shared

from .kit import Report, clusters, databases, scaled, time_statement, verdict

SHAPES = (
    (1_000_000, 4, 0.1),
    (500_000, 16, 0.05),
    (100_000, 128, 0.1),
    (4000, 768, 0.1),
)
CLAIMS = 1000


def time_with(db, label, rules):
    options = json.dumps({"rules": rules})
    return time_statement(
        db, f"SELECT smote_into('result', 'source', '{label}', 'smote', '{options}')"
    )


def compare(report, db, name, label, most_added):
    kept, plain = time_with(db, label, "all"), time_with(db, label, "none")
    added = kept.seconds / plain.seconds - 1
    goal = verdict(f"under {most_added:.0%}", added < most_added)
    report.row(name, db.host, kept, plain, f"{added:.0%}", goal)


def run():
    report = Report(
        "`smote_into`, in seconds.", "Table", "Host", "With rules", "Without", "Added", "Goal"
    )
    for rows, width, minority in SHAPES:
        table = clusters(scaled(rows), width, minority)
        for db in databases(table):
            with report.case(table.name, db.host):
                compare(report, db, table.name, "label", 0.1)
    repeats = scaled(500_000) // CLAIMS
    name = f"insurance_claims, repeated to {repeats * CLAIMS:,} rows"
    for db in databases():
        try:
            label = load_shared(db, "insurance_claims", "claims")
        except Skip as reason:
            report.row(name, f"skipped: {reason}")
            return
        copies = f"generate_series(1, {repeats}) AS i"
        db.execute(f"CREATE TABLE source AS SELECT claims.* FROM {copies}, claims")
        with report.case(name, db.host):
            compare(report, db, name, label, 0.5)
