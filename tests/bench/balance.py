"""Table to balanced table."""

import functools

from .kit import (
    SAMPLERS,
    Report,
    best_of,
    clusters,
    databases,
    floors,
    scaled,
    time_hosts_json,
    time_ours,
    time_peer,
    time_selecting,
    with_trip,
)

SHAPES = (284_807, 30, 492 / 284_807), (1_000_000, 4, 0.1), (500_000, 16, 0.05), (100_000, 128, 0.1)
GOALS = {"sqlite": 5, "postgres": 2}
SMOTE = SAMPLERS["smote"]
COUNT_ROWS = "SELECT count(x0) FROM smote(NULL::source, 'label')"


def compare_forms(report, db, table, peer):
    def row(form, ours, other, other_timing, goal, explain=dict):
        report.ratio([table.name, db.host, form, other], ours, other_timing, goal, explain)

    trip = with_trip(db, table, peer)
    into = time_ours(db, table, SMOTE)
    copy = time_selecting(db, "*")
    floor = {"copying the result": copy}
    row("`smote_into`", into, "peer and its trip", trip, GOALS[db.host], lambda: floor)

    typed = time_ours(db, table, SMOTE, "typed")
    row("own columns", typed, "plain copy", copy, 0.5)

    both = typed + time_hosts_json(db, table)
    row("JSON rows", time_ours(db, table, SMOTE, "json"), "own columns and host's JSON", both, 1)


def run():
    report = Report.of_ratios(
        "`smote` in each form, into a new table.", "Table", "Host", "Form", "Against", peer="That"
    )
    for rows, width, minority in SHAPES:
        table = clusters(scaled(rows), width, minority)
        peer = time_peer(table, SMOTE)
        for db in databases(table):
            with report.case(table.name, db.host):
                compare_forms(report, db, table, peer)

    report = Report.of_ratios("A small job.", "Table", "Host", "Form", peer="Peer in memory")
    table = clusters(1000, 8)
    peer = time_peer(table, SMOTE)
    for db in databases(table):
        with report.case(table.name, db.host):
            returned = best_of(lambda db=db: db.value(COUNT_ROWS))
            assert returned.result == peer.result, f"{returned.result} rows"
            report.ratio([table.name, db.host, "own columns, not stored"], returned, peer, 1)
            into = time_ours(db, table, SMOTE)
            explain = functools.partial(floors, db, table, "into")
            report.ratio([table.name, db.host, "`smote_into`"], into, peer, 1, explain)
