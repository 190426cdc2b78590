"""A PostgreSQL table that was just loaded, and never vacuumed or analysed."""

import functools

from .kit import (
    SAMPLERS,
    clusters,
    databases,
    fill,
    floors,
    race_report,
    scaled,
    time_ours,
    time_peer,
    with_trip,
)

SHAPES = (284_807, 30, 492 / 284_807), (500_000, 16, 0.05)
SMOTE = SAMPLERS["smote"]


def run():
    report = race_report("The table has no statistics and no visibility map.")
    for rows, width, minority in SHAPES:
        table = clusters(scaled(rows), width, minority)
        for db in databases():
            if db.host != "postgres":
                continue
            with report.case(table.name, db.host):
                fill(db, "source", table)
                ours = time_ours(db, table, SMOTE)
                trip = with_trip(db, table, time_peer(table, SMOTE))
                explain = functools.partial(floors, db, table, "into")
                report.ratio([table.name, SMOTE, "into", db.host], ours, trip, 4, explain)
