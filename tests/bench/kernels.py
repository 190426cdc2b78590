"""Lesser kernels, and one thread."""

from .kit import SAMPLERS, Report, clusters, databases, scaled, time_ours, time_peer, with_trip

# Kernel, threads and goal. The portable kernel is there to be right, and has none.
SETTINGS = {
    "AVX2": ("avx2", None, 2),
    "portable": ("portable", None, None),
    "one thread": (None, 1, 2),
}


def run():
    report = Report.of_ratios(
        "`adasyn` into a new table. The peer keeps every core and its best kernel.",
        *("Table", "Forced", "Host"),
        peer="Peer and its trip",
    )
    table, sampler = clusters(scaled(60_000), 16), SAMPLERS["adasyn"]
    peer = time_peer(table, sampler)
    for name, (kernel, threads, goal) in SETTINGS.items():
        for db in databases(table, kernel):
            if threads:
                db.set("threads", threads)
            cells = table.name, name, db.host
            with report.case(*cells):
                ours = time_ours(db, table, sampler)
                report.ratio(cells, ours, with_trip(db, table, peer), goal)
