"""Traffic to three shards."""

from harness import HOSTS
from pg.sharding import Cluster

from .kit import Report, scaled, verdict

BY_DEFAULT = False
GOAL_PERCENT = 2
CALLS = {
    "": None,
    ", emit => 'synthetic'": GOAL_PERCENT,
    ", emit => 'synthetic', filter => 'x0 < 0.25'": GOAL_PERCENT,
}


def run():
    if "postgres" not in HOSTS:
        return
    rows = scaled(1_000_000)
    with Cluster(rows) as cluster:
        size = cluster.db.value("SELECT pg_relation_size('whole')")
        report = Report(
            f"Bytes in both directions, for {rows:,} rows that take {size / 1e6:.0f} MB on disk: "
            "an id, 16 floats, an enum and a label with a 0.5% minority.",
            *["Call", "MB", "Percent of the size on disk", "Goal"],
        )
        for options, goal in CALLS.items():
            call = f"smote(NULL::sharded, 'label'{options})"
            _, moved = cluster.traffic(f"SELECT count(*) FROM {call}")
            percent = 100 * moved / size
            met = verdict(goal, percent < goal) if goal else ""
            report.row(f"`{call}`", f"{moved / 1e6:.2f}", f"{percent:.2f}", met)
