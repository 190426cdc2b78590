"""Synthetic tables: speed."""

import numpy as np
from imblearn.utils import check_neighbors_object

from .kit import Report, best_of, clusters, databases, fastest_search, scaled, time_statement
from .kit.databases import call

K = 10


def neighbors(references, queries, k):
    """Within fastest_search(), this is the faster of scikit-learn and faiss."""
    return check_neighbors_object("k", k).fit(references).kneighbors(queries)


def blend(members, count, random):
    relatives = neighbors(members, members, K + 1)[1]
    spreads = members[relatives].std(axis=1)
    bases = random.integers(len(members), size=count)
    first = random.integers(K, size=count)
    second = (first + random.integers(1, K, size=count)) % K
    parents = bases, relatives[bases, first + 1], relatives[bases, second + 1]
    weights = random.dirichlet([1, 1, 1], count).T
    rows = sum(w[:, None] * members[p] for w, p in zip(weights, parents, strict=True))
    return rows + 0.35 * spreads[bases] * random.standard_normal(rows.shape)


def peer_synthesize(table):
    """The same steps in memory, but for the rules on rare values, which this table has none of."""
    random = np.random.default_rng(0)
    mean, deviation = table.numbers.mean(axis=0), table.numbers.std(axis=0)
    real = (table.numbers - mean) / deviation
    release = []
    for label, size in enumerate(table.class_sizes):
        rows = blend(real[table.labels == label], 2 * size, random)
        rows = rows.clip(real.min(axis=0), real.max(axis=0))
        distances = neighbors(real, rows, 1)[0][:, 0]
        floor = np.quantile(distances[distances > 0.001], 0.1)
        release.append(random.choice(rows[distances > floor], size, replace=False))
    return len(random.permutation(np.vstack(release)) * deviation + mean)


def time_release(db, table):
    ours = time_statement(db, f"SELECT {call('into', 'synthesize', {'seed': 1})}")
    assert ours.result == len(table), f"{ours.result} rows"
    return ours


def run():
    report = Report.of_ratios(
        "`synthesize` into a table, reading and writing included. The peer takes the same steps "
        "with NumPy and imbalanced-learn's search, and is not tried on the largest table.",
        "Table",
        "Host",
        peer="Peer in memory",
    )
    table = clusters(scaled(100_000), 16)
    with fastest_search():
        peer = best_of(lambda: peer_synthesize(table))
    for db in databases(table):
        with report.case(table.name, db.host):
            report.ratio([table.name, db.host], time_release(db, table), peer, goal=5)

    large = clusters(scaled(1_000_000), 16)
    for db in databases(large):
        with report.case(large.name, db.host):
            report.row(large.name, db.host, time_release(db, large), "", "", "completes")
