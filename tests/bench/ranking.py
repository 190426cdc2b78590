"""Whether resampling helps LightGBM to rank the rare class.

Each training fold is resampled by the extension, with no option given. The model, the folds and
the measures are not ours.
"""

import json

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier
from sklearn.metrics import average_precision_score, balanced_accuracy_score, roc_auc_score
from sklearn.model_selection import RepeatedStratifiedKFold

from harness import SQLite, shared_path
from harness.data import ALL_LABELS, SEPARATORS

from .kit import Report, verdict

BY_DEFAULT = False
RARE_AS_THEY_COME = [
    "abalone",
    "bank_additional",
    "hypothyroid",
    "mammography",
    "oil_spill",
    "satimage",
    "stroke",
    "vowel",
]
THINNED = [
    "adult_sample",
    "german_credit",
    "insurance_claims",
    "ionosphere",
    "phoneme",
    "pima",
    "telco_churn",
    "titanic_processed",
    "vehicle",
]
THINNED_SHARE = 0.1
METHODS = "smote", "gaussian_smote"
FOLDS, REPEATS = 5, 3


def read_frame(name):
    return pd.read_csv(shared_path(name), sep=SEPARATORS.get(name, ","), na_values=["?", " "])


def resampled(db, train, label, method, **options):
    train.to_sql("train", db.raw, if_exists="replace", index=False)
    db.execute("DROP TABLE IF EXISTS resampled")
    db.execute(
        "SELECT smote_into('resampled', 'train', ?, ?, ?)", label, method, json.dumps(options)
    )
    return pd.read_sql("SELECT * FROM resampled", db.raw).astype(train.dtypes)


def load(db, name):
    """Its numbers and categories, and the label as 1 for the smaller class."""
    table, label = read_frame(name), ALL_LABELS[name]
    table[label] = (table[label] == table[label].value_counts().idxmin()).astype(int)
    table.to_sql("source", db.raw, if_exists="replace", index=False)
    roles = db.rows("SELECT column_name, role FROM smote_columns('source', ?)", label)
    table = table[
        [name for name, role in roles if role in ("number", "integer", "category", "label")]
    ]
    table = table.astype(dict.fromkeys(table.select_dtypes(exclude="number"), "category"))
    if name in THINNED:
        common, rare = table[table[label] == 0], table[table[label] == 1]
        size = round(len(common) * THINNED_SHARE / (1 - THINNED_SHARE))
        table = pd.concat([common, rare.sample(size, random_state=0)])
    return table


def measure(db, method, seed, train, test, label):
    """AUC, average precision and balanced accuracy, in points."""
    weights = "balanced" if method == "class_weight" else None
    if method not in ("none", "class_weight"):
        train = resampled(db, train, label, method, **seeded(db, method, seed))
    model = LGBMClassifier(class_weight=weights, verbose=-1, n_jobs=1)
    model.fit(train.drop(columns=label), train[label])
    scores = model.predict_proba(test.drop(columns=label))[:, 1]
    truth = test[label]
    ranking = [roc_auc_score(truth, scores), average_precision_score(truth, scores)]
    return 100 * np.array([*ranking, balanced_accuracy_score(truth, scores > 0.5)])


def cross_validate(db, name, methods, folds, repeats):
    """A row of measures for no resampling, then one of each method's gains over that."""
    table, label = load(db, name), ALL_LABELS[name]
    splitter = RepeatedStratifiedKFold(n_splits=folds, n_repeats=repeats, random_state=0)
    results = []
    for seed, parts in enumerate(splitter.split(table, table[label])):
        train, test = (table.iloc[part] for part in parts)
        plain, *others = (
            measure(db, method, seed, train, test, label) for method in ("none", *methods)
        )
        results.append([plain, *(other - plain for other in others)])
    return np.mean(results, axis=0)


def seeded(db, method, seed):
    options = db.value("SELECT options FROM smote_methods() WHERE method = ?", method)
    return {"seed": seed} if "seed" in json.loads(options) else {}


def mean_and_error(gains):
    return f"{np.mean(gains):+.2f} ± {np.std(gains, ddof=1) / len(gains) ** 0.5:.2f}"


def run():
    report = Report(
        f"LightGBM at its defaults, in {FOLDS} folds repeated {REPEATS} times. Each method's "
        "figure is its gain over no resampling, in points. A table marked * had its smaller class "
        f"thinned to {THINNED_SHARE:.0%}. Means come with their standard error across tables.",
        "Table",
        *(
            f"{name}: {method}"
            for name in ("AUC", "Average precision")
            for method in ("none", *METHODS)
        ),
    )
    results = {}
    with SQLite() as db:
        for name in RARE_AS_THEY_COME + THINNED:
            results[name] = cross_validate(db, name, METHODS, FOLDS, REPEATS)[:, :2]
            report.row(
                name + "*" * (name in THINNED), *(f"{cell:.2f}" for cell in results[name].T.flat)
            )
    for title, names in ("As they come", RARE_AS_THEY_COME), ("Thinned", THINNED), ("All", results):
        columns = np.array([results[name].T.flatten() for name in names]).T
        cells = [
            mean_and_error(gains) if i % (len(METHODS) + 1) else ""
            for i, gains in enumerate(columns)
        ]
        report.row(f"**{title}**", *cells)
    gain = np.mean([result[-1, 0] for result in results.values()])
    print(f"\n{verdict('gaussian_smote gains a point of AUC', gain >= 1)}.")
