"""Inputs that nothing was tuned to."""

import numpy as np

from harness import SHARED_LABELS, Skip

from .kit import SAMPLERS, clusters, mixed, prose, race, race_report, real, scaled

ROWS = 12_000


def odd_tables():
    rows = scaled(ROWS)
    random = np.random.default_rng(0)
    plain = clusters(rows, 16)

    many = clusters(rows, 16, labels=np.maximum(random.permutation(rows) % 104 - 4, 0))
    yield many.but(f"{many.name}, 100 classes")

    yield clusters(scaled(ROWS // 3), 768)

    heavy = random.standard_t(1.5, plain.numbers.shape)
    heavy[0] = 1e12
    yield plain.but("heavy tails, one huge outlier", numbers=heavy)

    repeated = plain.take(random.permutation(rows) % (rows // 10))
    yield repeated.but("90% duplicates", has_ties=True)

    yield plain.take(np.lexsort([plain.numbers[:, 0], plain.labels])).but("sorted")
    yield mixed(rows, numbers=0, text_length=0, missing=0).but("only categories")
    yield mixed(rows, categories=0, text_length=2000, missing=0).but("2 kB of text a row")
    yield prose(scaled(ROWS // 4), 8000)


def real_tables(report):
    try:
        yield from map(real, SHARED_LABELS)
    except Skip as reason:
        report.row("real tables", f"skipped: {reason}")


def race_widely(samplers, forms):
    report = race_report(
        f"Where no size is given, a table has {scaled(ROWS):,} rows, 10% minority."
    )
    for table in *odd_tables(), *real_tables(report):
        race(report, table, samplers, forms=forms)
    with_k = [sampler.given(k=k) for sampler in samplers if sampler.takes_k for k in (1, 100)]
    race(report, clusters(scaled(ROWS), 16), with_k, forms=forms)


def run():
    """One sampler that searches a class, one that searches from a class, one that searches all."""
    race_widely([SAMPLERS[name] for name in ("smote", "adasyn", "edited_nn")], ["into"])
