"""Cross-validation, splits and pictures."""

import collections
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
from sklearn.model_selection import StratifiedKFold, cross_validate
from sklearn.preprocessing import StandardScaler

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
    """The best of its ways to use every core."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        with fastest_search():
            timings = [best_of(lambda: peer_compare(table, methods, model, "fit"))]
        timings.append(best_of(lambda: peer_compare(table, methods, model, "folds")))
    return min(timings, key=lambda timing: timing.seconds)


def comparisons(models=tuple(MODELS)):
    report = Report.of_ratios(
        "`smote_compare` with five folds, reading the table included. The trees try two "
        "methods, and the forest one table, since the peer takes minutes over more.",
        "Table",
        "Model",
        "Methods",
        "Host",
        peer="Peer in memory",
    )
    query = "SELECT roc_auc FROM smote_compare('source', 'label', ?, ?)"
    tables = real("mammography"), clusters(scaled(100_000), 16)
    for table, model in itertools.product(tables, models):
        if model == "forest" and table is tables[1]:
            continue
        methods = ["none", "smote"] if model != "logistic" else list(METHODS)
        peer = time_peer(table, methods, model)
        for db in databases(table):
            cells = table.name, model, len(methods), db.host
            arguments = query, json.dumps(methods), model
            with report.case(*cells):
                ours = best_of(lambda db=db, arguments=arguments: db.column(*arguments))
                assert np.allclose(ours.result, peer.result, atol=0.025), (ours.result, peer.result)
                report.ratio(cells, ours, peer, 2 if model == "boosting" else 3)


def many_classes():
    report = Report(
        "`smote_plot` of 20,000 rows, of which half are in the largest class.",
        "Host",
        "11 classes",
        "1,000 classes",
        "Goal",
    )
    query = "SELECT length(smote_plot('source', 'label'))"
    timings = collections.defaultdict(list)
    for classes in 11, 1000:
        rows = np.arange(20_000)
        labels = np.where(rows % 2, 0, 1 + rows // 2 % (classes - 1))
        for db in databases(clusters(len(rows), 8, labels=labels)):
            timings[db.host].append(best_of(lambda db=db: db.value(query)))
    for host, (few, many) in timings.items():
        report.row(host, few, many, verdict("at most 1.5 times", many.seconds <= 1.5 * few.seconds))


def run():
    comparisons()
    many_classes()
