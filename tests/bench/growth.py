"""Growth, to ten times the sizes."""

import math

from .kit import SAMPLERS, Report, clusters, databases, scaled, time_ours, verdict

BY_DEFAULT = False


def run():
    report = Report(
        "`smote_into` at 16 columns, 0.5% minority: time goes as rows to this exponent.",
        *("Host", "Rows", "Seconds", "Rows", "Seconds", "Exponent", "Goal"),
    )
    sizes = scaled(1_000_000), 10 * scaled(1_000_000)
    timings = {}
    for table in (clusters(size, 16, 0.005) for size in sizes):
        for db in databases(table):
            # A long run is timed once, so unlike a short one it would meet a cold cache.
            time_ours(db, table, SAMPLERS["smote"])
            timings.setdefault(db.host, []).append(time_ours(db, table, SAMPLERS["smote"]))
    for host, (few, many) in timings.items():
        exponent = math.log10(many.seconds / few.seconds)
        goal = verdict("under 1.1", exponent < 1.1)
        report.row(host, f"{sizes[0]:,}", few, f"{sizes[1]:,}", many, f"{exponent:.2f}", goal)
