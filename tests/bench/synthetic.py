"""Synthetic tables: speed."""

import pandas as pd

from .kit import Report, best_of, clusters, databases, scaled, time_statement
from .kit.databases import call
from .synthetic_kit.generators import gaussian_copula, sequential_trees
from .synthetic_kit.halves import Halves

PEERS = {"Sequential trees": sequential_trees, "Gaussian copula": gaussian_copula}


def time_release(db, table):
    ours = time_statement(db, f"SELECT {call('into', 'synthesize', {'seed': 1})}")
    assert ours.result == len(table), f"{ours.result} rows"
    return ours


def run():
    report = Report.of_ratios(
        "`synthesize` into a table, reading and writing included. The peers work in memory, and "
        "do not check their rows against the real ones.",
        *("Table", "Host", "Peer"),
        peer="Peer in memory",
    )
    table = clusters(scaled(100_000), 16)
    rows = pd.DataFrame(table.numbers).add_prefix("x").assign(label=table.labels)
    source = Halves(table.name, "label", rows, holdout=None)
    peers = {name: best_of(lambda peer=peer: peer(source, 1, 0)) for name, peer in PEERS.items()}
    for db in databases(table):
        with report.case(table.name, db.host):
            ours = time_release(db, table)
            for name, peer in peers.items():
                report.ratio([table.name, db.host, name], ours, peer)
