"""Growth, to ten times the sizes."""

import math

from .kit import SAMPLERS, Report, clusters, databases, scaled, time_ours, time_selecting, verdict

BY_DEFAULT = False


def time_warm(action):
    """A long run is timed once, so unlike a short one it would meet a cold cache."""
    action()
    return action()


def run():
    sizes = scaled(1_000_000), 10 * scaled(1_000_000)
    report = Report(
        "At 16 columns, 0.5% minority: time goes as rows to this exponent.",
        *("Host", "Statement", *(f"{size:,} rows" for size in sizes), "Exponent", "Goal"),
    )
    timings = {}
    for table in (clusters(size, 16, 0.005) for size in sizes):
        for db in databases(table):
            ours = time_warm(lambda db=db, table=table: time_ours(db, table, SAMPLERS["smote"]))
            copy = time_warm(lambda db=db: time_selecting(db, "*"))
            timings.setdefault((db.host, "`smote_into`"), []).append(ours)
            timings.setdefault((db.host, "plain copy"), []).append(copy)
    for (host, statement), (few, many) in timings.items():
        exponent = math.log10(many.seconds / few.seconds)
        goal = "" if statement == "plain copy" else verdict("under 1.1", exponent < 1.1)
        report.row(host, statement, few, many, f"{exponent:.2f}", goal)
