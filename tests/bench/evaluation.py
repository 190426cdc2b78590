"""Cross-validation, and whether resampling helps."""

import functools
import itertools
import json
import warnings

import numpy as np
from imblearn import over_sampling as over
from imblearn.pipeline import make_pipeline
from lightgbm import LGBMClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import StratifiedKFold, cross_validate
from sklearn.preprocessing import StandardScaler

from harness import SQLite, load_shared
from harness.settings import ROOT

from .kit import Report, best_of, clusters, databases, fastest_search, real, scaled, verdict

MODELS = {
    "logistic": LogisticRegression,
    "forest": RandomForestClassifier,
    "boosting": functools.partial(LGBMClassifier, verbose=-1, n_jobs=1),
}
METHODS = {
    "none": None,
    "random_oversample": over.RandomOverSampler,
    "smote": over.SMOTE,
    "adasyn": over.ADASYN,
    "borderline_smote": over.BorderlineSMOTE,
}
MEASURES = (
    "accuracy",
    "balanced_accuracy",
    "precision",
    "recall",
    "f1",
    "roc_auc",
    "average_precision",
)
TWELVE = (
    "abalone", "adult_sample", "german_credit", "ionosphere", "mammography", "oil_spill",
    "phoneme", "pima", "satimage", "titanic_processed", "vehicle", "vowel",
)  # fmt: skip
SEEDS = 3
SPLITS = 20


def pipeline(method, model, seed=0):
    sampler = [METHODS[method](random_state=seed)] if METHODS[method] else []
    return make_pipeline(StandardScaler(), *sampler, MODELS[model](random_state=seed))


def peer_compare(table, methods, model, jobs):
    """`jobs` says where the cores go: to the folds, or within each fit."""
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    means = []
    for method in methods:
        steps = pipeline(method, model)
        if model != "logistic" and jobs == "fit":
            steps[-1].n_jobs = -1
        scores = cross_validate(
            steps,
            table.numbers,
            table.labels,
            cv=folds,
            scoring=MEASURES,
            n_jobs=-1 if jobs == "folds" else None,
        )
        means.append(scores["test_roc_auc"].mean())
    return means


def time_peer(table, methods, model):
    """The best of its ways to use every core. The forest on a large table gets one try."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        with fastest_search():
            timings = [best_of(lambda: peer_compare(table, methods, model, "fit"))]
        if model != "forest" or len(table) < 50_000:
            timings.append(best_of(lambda: peer_compare(table, methods, model, "folds")))
    return min(timings, key=lambda timing: timing.seconds)


def speed():
    report = Report.of_ratios(
        "`smote_compare` with five folds, reading the table included. On the large table the "
        "trees try fewer methods, since the peer takes minutes over all five.",
        "Table",
        "Model",
        "Methods",
        "Host",
        peer="Peer in memory",
    )
    query = "SELECT roc_auc FROM smote_compare('source', 'label', ?, ?)"
    tables = real("mammography"), clusters(scaled(100_000), 16)
    for table, model in itertools.product(tables, MODELS):
        fewer = {"forest": ["none"], "boosting": ["none", "smote"]} if table is tables[1] else {}
        methods = fewer.get(model, list(METHODS))
        peer = time_peer(table, methods, model)
        for db in databases(table):
            cells = table.name, model, len(methods), db.host
            arguments = query, json.dumps(methods), model
            with report.case(*cells):
                ours = best_of(lambda db=db, arguments=arguments: db.column(*arguments))
                assert np.allclose(ours.result, peer.result, atol=0.025), (ours.result, peer.result)
                report.ratio(cells, ours, peer, 2 if model == "boosting" else 3)


def twelve_tables():
    methods = "none", "class_weight", "threshold", "random_oversample", "smote", "adasyn"
    report = Report(
        f"Means over twelve tables, five folds and {SEEDS} seeds. Verdicts are against `none`.",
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
        "verdict IS 'worse' FROM smote_compare(?, ?, ?, ?, seed => ?)"
    )
    with SQLite() as db:
        labels = {name: load_shared(db, name) for name in TWELVE}
        for model in MODELS:
            runs = [
                db.rows(query, name, label, json.dumps(methods), model, seed)
                for (name, label), seed in itertools.product(labels.items(), range(SEEDS))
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
    moons()
    twelve_tables()
    speed()
