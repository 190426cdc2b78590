"""The sampler family."""

import numpy as np

from .kit import (
    SAMPLERS,
    clusters,
    databases,
    race,
    race_report,
    scaled,
    time_peer,
    time_statement,
    with_trip,
)
from .kit.databases import call
from .kit.samplers import SAMPLERS_BY_ROWS

ROWS = 200_000
# Other groups time smote, adasyn and the plain cleaners.
CLASSIC = {
    ROWS: ["borderline_smote", "random_undersample", "near_miss", "stratified_split"],
    40_000: ["smote_tomek", "smote_enn"],
}


def goal(sampler):
    return 5 if sampler.searches_all else 2


def race_smoter(report, classes):
    """imbalanced-learn has none. Its SMOTE does the same work, given the tail as a class."""
    peer = time_peer(classes, SAMPLERS["smote"])
    amounts = classes.labels * 1000 + np.arange(len(classes)) % 100
    table = classes.but(classes.name, labels=amounts)
    for db in databases(table):
        cells = table.name, "smoter", "into", db.host
        with report.case(*cells):
            ours = time_statement(db, f"SELECT {call('into', 'smoter', {})}")
            assert ours.result == peer.result, (ours.result, peer.result)
            report.ratio(cells, ours, with_trip(db, table, peer), 5)


def run():
    report = race_report(
        "Each sampler into a new table, at a size that its peer can finish. imbalanced-learn has "
        "neither `gaussian_smote`, whose peer is the method in NumPy, nor `smoter`, whose peer is "
        "SMOTE."
    )
    for rows, names in CLASSIC.items():
        race(report, clusters(scaled(rows), 16), [SAMPLERS[name] for name in names], goal)
    for rows, samplers in SAMPLERS_BY_ROWS.items():
        race(report, clusters(scaled(rows), 16), samplers, lambda sampler: 5)
    race_smoter(report, clusters(scaled(max(SAMPLERS_BY_ROWS)), 16))
