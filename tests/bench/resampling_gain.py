"""Whether resampling helps a model."""

import json

import numpy as np
from sklearn.metrics import balanced_accuracy_score

from harness import SQLite, load_shared
from harness.settings import ROOT

from .evaluation import MODELS, pipeline
from .kit import Report, verdict

BY_DEFAULT = False
TWELVE = (
    "abalone", "adult_sample", "german_credit", "ionosphere", "mammography", "oil_spill",
    "phoneme", "pima", "satimage", "titanic_processed", "vehicle", "vowel",
)  # fmt: skip
SPLITS = 20


def twelve_tables():
    methods = "none", "class_weight", "threshold", "random_oversample", "smote", "adasyn"
    report = Report(
        "Means over twelve tables. Verdicts are against `none`.",
        "Model",
        "Method",
        "Average precision",
        "AUC",
        "Balanced accuracy",
        "Brier",
        "Better",
        "Worse",
    )
    query = (
        "SELECT average_precision, roc_auc, balanced_accuracy, brier, verdict IS 'better', "
        "verdict IS 'worse' FROM smote_compare(?, ?, ?, ?)"
    )
    with SQLite() as db:
        labels = {name: load_shared(db, name) for name in TWELVE}
        for model in MODELS:
            runs = [
                db.rows(query, name, label, json.dumps(methods), model)
                for name, label in labels.items()
            ]
            for method, means in zip(methods, np.mean(runs, axis=0), strict=True):
                measures = (f"{mean:.3f}" for mean in means[:4])
                verdicts = (round(share * len(runs)) for share in means[4:])
                report.row(f"`{model}`", f"`{method}`", *measures, *verdicts)


def moons_split(db, methods, seed):
    """Balanced accuracies by method, ours beside the peer's, on one split."""
    sides = []
    for part in "train", "test":
        options = json.dumps({"part": part, "seed": seed})
        db.execute("SELECT smote_into(?, 'moons', 'label', 'stratified_split', ?)", part, options)
        rows = np.array(db.rows(f"SELECT x, y, label = 'rare' FROM {part}"))
        sides.append((rows[:, :2], rows[:, 2]))
    train, (features, truth) = sides
    figures = []
    for method in methods:
        name = "train" if method == "none" else f"by_{method}"
        if method != "none":
            options = json.dumps({"seed": seed})
            db.execute("SELECT smote_into(?, 'train', 'label', ?, ?)", name, method, options)
        ours = db.value(
            "SELECT balanced_accuracy FROM smote_evaluate(?, 'test', 'label', 'forest', seed => ?)",
            name,
            seed,
        )
        predicted = pipeline(method, "forest", seed).fit(*train).predict(features)
        figures.append((ours, balanced_accuracy_score(truth, predicted)))
    return figures


def moons():
    report = Report(
        f"The forest's balanced accuracy on the moons: mean (deviation) over {SPLITS} splits.",
        "Method",
        "Ours",
        "Peer",
        "Goal",
    )
    methods = "none", "random_oversample", "smote", "adasyn"
    splits = []
    for seed in range(SPLITS):
        with SQLite() as db:
            db.raw.executescript((ROOT / "sql/examples/moons.sql").read_text())
            splits.append(moons_split(db, methods, seed))
    for method, means, spreads in zip(
        methods, np.mean(splits, axis=0), np.std(splits, axis=0, ddof=1), strict=True
    ):
        cells = (f"{mean:.3f} ({sd:.3f})" for mean, sd in zip(means, spreads, strict=True))
        report.row(method, *cells, verdict("within 0.02", abs(means[0] - means[1]) <= 0.02))


def run():
    twelve_tables()
    moons()
