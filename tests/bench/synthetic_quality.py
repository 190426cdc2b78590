"""Synthetic tables: usefulness and privacy.

Each table is halved. One half is released, and scikit-learn judges the release against both.
"""

import numpy as np
import pandas as pd

from .kit import Report, verdict
from .synthetic_kit.generators import gaussian_copula, ours, sequential_trees
from .synthetic_kit.halves import halves
from .synthetic_kit.judge import Judge
from .synthetic_kit.lines import crossings, recovered

BY_DEFAULT = False
SPLITS = 10
COSTLY_SPLITS = 5  # for forests and the tenfold release
TUNING = [
    "abalone",
    "german_credit",
    "ionosphere",
    "oil_spill",
    "pima",
    "titanic_processed",
    "vowel",
]
HELD_OUT = ["adult_sample", "glass", "mammography", "phoneme", "satimage", "vehicle"]
UNTIDY = [
    "bank_additional",
    "forestfires",
    "hypothyroid",
    "insurance_claims",
    "stroke",
    "telco_churn",
]

GENERATORS = {
    "`'blend'`": ours,
    "Sequential trees": sequential_trees,
    "Gaussian copula": gaussian_copula,
}
OURS = "`'blend'`"

# Each has a heading, a format, and goals for the mean and for the worst table.
MEASURES = {
    "membership": ("Membership AUC", ".3f", 0.54, 0.58),
    "sharper": ("Sharper test, tenfold", ".3f", 0.60, 0.65),
    "closer": ("Closer to the source", ".1%", 0.58, 0.65),
    "detection": ("Detection AUC", ".3f", 0.66, 0.78),
    "drift": ("Drift", ".3f", 0.03, None),
    "logistic": ("Logistic AUC lost", ".3f", 0.007, None),
    "forest": ("Forest AUC lost", ".3f", 0.015, None),
}
HEADINGS = [heading for heading, *_ in MEASURES.values()]


def measure_split(name, seed):
    """Yields the figures of each generator."""
    split = halves(name, seed)
    judge = Judge(split, seed)
    models = ["logistic", "forest"] if seed < COSTLY_SPLITS else ["logistic"]
    real_aucs = {model: judge.auc(model, split.source) for model in models}
    for generator, generate in GENERATORS.items():
        release = generate(split, 1, seed)
        figures = {"table": name, "generator": generator, "drift": judge.drift(release)}
        figures |= judge.privacy(release)
        figures |= {model: auc - judge.auc(model, release) for model, auc in real_aucs.items()}
        if seed < COSTLY_SPLITS:
            figures["detection"] = judge.detection(release)
            figures["sharper"] = judge.sharper_membership(generate(split, 10, seed))
        yield figures


def cells(figures):
    return [format(figures[measure], spec) for measure, (_, spec, *_) in MEASURES.items()]


def report_tables(names):
    """Returns the means over splits, by generator and table."""
    report, results = Report(f"{OURS}, by table.", "Table", *HEADINGS), []
    for name in names:
        runs = pd.DataFrame(row for seed in range(SPLITS) for row in measure_split(name, seed))
        results.append(runs.groupby(["generator", "table"]).mean())
        report.row(name, *cells(results[-1].loc[OURS, name]))
    return pd.concat(results).sort_index()


def report_generators(results, caption, names):
    report = Report(f"{caption}: the mean, and the worst table.", "Generator", *HEADINGS)
    for generator in GENERATORS:
        tables = results.loc[generator].reindex(names)
        pairs = zip(cells(tables.mean()), cells(tables.max()), strict=True)
        report.row(generator, *(f"{mean} ({worst})" for mean, worst in pairs))


def report_goals(tables):
    report = Report("The goals, on the first 13 tables.", "Measure", "Ours", "Goal")

    def check(name, value, spec, goal):
        report.row(name, format(value, spec), verdict(f"at most {goal:{spec}}", value <= goal))

    for measure, (heading, spec, mean, worst) in MEASURES.items():
        check(f"{heading}, mean", tables[measure].mean(), spec, mean)
        if worst:
            check(f"{heading}, worst table", tables[measure].max(), spec, worst)
    lost = tables.logistic["titanic_processed"]
    check("Logistic AUC lost on titanic_processed", lost, ".3f", 0.015)


def line_attack(name, generator, seed):
    """The shares of the smallest class's members and outsiders that a tenfold release gives up."""
    split = halves(name, seed)
    sizes = split.source[split.label].value_counts()
    counts = {str(label): 0 for label in sizes.index} | {str(sizes.idxmin()): 10 * int(sizes.min())}
    release = ours(split, 1, seed, generator=generator, counts=counts)
    numbers = split.source.drop(columns=split.label).select_dtypes(float)
    numbers = numbers.loc[:, numbers.std() > 0]

    def points(rows):
        rows = rows[rows[split.label] == sizes.idxmin()]
        return ((rows[numbers.columns] - numbers.mean()) / numbers.std()).to_numpy()

    guesses = crossings(points(release), tolerance=2e-4)
    return [recovered(points(rows), guesses) for rows in (split.source, split.holdout)]


def report_line_attack():
    report = Report(
        "Rare rows recovered from lines through a tenfold release of the smallest class.",
        *("Generator", "Of the source", "Of the holdout, by chance"),
    )
    for generator in "smote", "blend":
        runs = [
            line_attack(name, generator, seed)
            for name in ("ionosphere", "mammography")
            for seed in range(COSTLY_SPLITS)
        ]
        report.row(f"`'{generator}'`", *(f"{share:.1%}" for share in np.mean(runs, axis=0)))


def run():
    results = report_tables(TUNING + HELD_OUT + UNTIDY)
    report_generators(results, "The first 13 tables", TUNING + HELD_OUT)
    report_generators(results, "The 7 of them that the design was tuned on", TUNING)
    report_generators(results, "The other 6", HELD_OUT)
    report_generators(results, "6 more, with gaps, dates and rules", UNTIDY)
    report_goals(results.loc[OURS].loc[TUNING + HELD_OUT])
    report_line_attack()
