"""Many partitions, beside one table of the same size."""

import numpy as np

from .kit import Report, clusters, databases, scaled, time_statement
from .kit.databases import call

ROWS, PARTITIONS = 200_000, 10_000
METHODS = {"smote": {"small_classes": "copy"}, "random_undersample": {}}
GOAL = 0.67


def time_into(db, method, **options):
    return time_statement(db, f"SELECT {call('into', method, METHODS[method] | options)}")


def run():
    report = Report.of_ratios(
        f"`smote_into` with {scaled(PARTITIONS):,} interleaved tenants. As one table, the tenant "
        "is carried along, so that it costs the search nothing.",
        *("Table", "Function", "Host"),
        peer="As one table",
    )
    table = clusters(scaled(ROWS), 16, minority=0.25)
    tenants = np.random.default_rng(1).integers(scaled(PARTITIONS), size=len(table))
    table = table.but(table.name, texts=[np.array([f"tenant {i}" for i in tenants], dtype=object)])
    for db in databases(table):
        for method in METHODS:
            with report.case(table.name, method, db.host):
                whole = time_into(db, method, roles={"t0": "carried"})
                parted = time_into(db, method, partition_by="t0")
                assert abs(parted.result / whole.result - 1) < 0.1, (parted.result, whole.result)
                report.ratio([table.name, method, db.host], parted, whole, GOAL)
