"""Reports on a table."""

import numpy as np
from imblearn.utils import check_neighbors_object

from .kit import (
    best_of,
    clusters,
    databases,
    fastest_search,
    race_report,
    scaled,
    trip_out,
)


def other_class_neighbors(table, m=10):
    search = check_neighbors_object("m", m, additional_neighbor=1).fit(table.numbers)
    positions = search.kneighbors(table.numbers[table.labels == 1], return_distance=False)
    return (table.labels[positions[:, 1:]] != 1).sum(axis=1)


def race_reports(report, table):
    """The peer's answers stay in Python, so it makes only the trip out."""
    with fastest_search():
        danger = best_of(lambda: other_class_neighbors(table))
    classes = best_of(lambda: np.unique(table.labels, return_counts=True))
    missing = best_of(lambda: np.isnan(table.numbers).sum(axis=0))
    cases = {
        "smote_classes": (classes, len(table.class_sizes)),
        "smote_columns": (missing, len(table.types)),
        "borderline_categories": (danger, table.class_sizes.min()),
    }
    for db in databases(table):
        for function, (peer, rows) in cases.items():
            cells = table.name, function, "report", db.host
            with report.case(*cells):
                query = f"SELECT * FROM {function}('source', 'label')"
                ours = best_of(lambda db=db, query=query: db.rows(query))
                assert len(ours.result) == rows, f"{len(ours.result)} rows"
                report.ratio(cells, ours, peer + trip_out(db, table), 2)


def run():
    race_reports(race_report("The peer makes only the trip out."), clusters(scaled(12_000), 16))
