"""Where search dominates."""

from .kit import SAMPLERS, Report, best_of, clusters, databases, scaled, time_peer, time_scan

GOALS = {(1_000_000, 4, 0.1): 5, (500_000, 16, 0.05): 10, (100_000, 128, 0.1): 6}
QUERY = "SELECT count(x0) FROM adasyn(NULL::source, 'label', emit => 'synthetic')"


def scan_floor(db, table):
    return lambda: {"scanning the source": time_scan(db, table)}


def run():
    report = Report.of_ratios(
        "`adasyn` with `emit => 'synthetic'`, reading the table included.",
        "Table",
        "Host",
        peer="Peer in memory",
    )
    for (rows, width, minority), goal in GOALS.items():
        table = clusters(scaled(rows), width, minority)
        peer = time_peer(table, SAMPLERS["adasyn"])
        large, small = table.class_sizes
        for db in databases(table):
            with report.case(table.name, db.host):
                ours = best_of(lambda db=db: db.value(QUERY))
                assert ours.result == large - small, f"{ours.result} new rows"
                report.ratio([table.name, db.host], ours, peer, goal, scan_floor(db, table))
