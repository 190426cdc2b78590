"""Inputs that nothing was tuned to."""

import numpy as np

from harness import Skip

from .kit import SAMPLERS, clusters, mixed, prose, race, race_report, real, scaled

ROWS = 12_000


def generated_cases():
    """A table, and the calls that are the hardest on it: each a sampler and a form."""
    rows = scaled(ROWS)
    random = np.random.default_rng(0)
    plain = clusters(rows, 16)

    many = clusters(rows, 16, labels=np.maximum(random.permutation(rows) % 104 - 4, 0))
    yield many.but(f"{many.name}, 100 classes"), [("smote", "into"), ("adasyn", "json")]

    yield clusters(scaled(ROWS // 3), 768), [("edited_nn", "into"), ("smote", "json")]

    heavy = random.standard_t(1.5, plain.numbers.shape)
    heavy[0] = 1e12
    yield plain.but("heavy tails, one huge outlier", numbers=heavy), [("tomek_links", "typed")]

    repeated = plain.take(random.permutation(rows) % (rows // 10))
    yield repeated.but("90% duplicates", has_ties=True), [("borderline_smote", "typed")]

    in_order = plain.take(np.lexsort([plain.numbers[:, 0], plain.labels]))
    yield in_order.but("sorted"), [("smote", "json")]

    categories = mixed(rows, numbers=0, text_length=0, missing=0)
    yield categories.but("only categories"), [("random_oversample", "into"), ("edited_nn", "into")]

    notes = mixed(rows, categories=0, text_length=2000, missing=0)
    yield notes.but("2 kB of text a row"), [("smote", "into"), ("random_undersample", "into")]
    yield prose(scaled(ROWS // 4), 8000), [("smote", "into")]


def real_cases():
    yield real("ionosphere"), [("smote", "json"), ("stratified_split", "typed")]
    yield real("titanic_raw"), [("smote", "into")]
    yield real("adult_sample"), [("smote_enn", "into")]
    yield real("mammography"), [("borderline_smote", "into")]


def race_cases(report, cases):
    for table, calls in cases:
        for name, form in calls:
            race(report, table, [SAMPLERS[name]], forms=[form])


def run():
    report = race_report(
        f"Where no size is given, a table has {scaled(ROWS):,} rows, 10% minority."
    )
    race_cases(report, generated_cases())
    race(report, clusters(scaled(ROWS), 16), [SAMPLERS["smote"].given(k=100)])
    try:
        race_cases(report, real_cases())
    except Skip as reason:
        report.row("real tables", f"skipped: {reason}")
