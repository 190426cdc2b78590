"""Models and measures against scikit-learn's and LightGBM's, on the same splits."""

import json
import warnings

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier
from scipy import stats
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import TimeSeriesSplit, train_test_split
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from harness import SHARED_LABELS, SQLite, add_test, main, read_shared, test
from harness.data import ALL_LABELS
from harness.dialect import quote_name

MEASURES = 'accuracy, balanced_accuracy, "precision", recall, f1, roc_auc, average_precision, mcc'
LARGER_TABLES = "adult_sample", "mammography", "phoneme", "satimage"
warnings.filterwarnings("ignore", "X does not have valid feature names")


def load_split(db, name, seed=0):
    """Loads "train" and "test". Returns the peer's features and labels for each."""
    names, types, rows = read_shared(name)
    cells = np.array(rows, dtype=object)
    labels = np.unique(cells[:, names.index(ALL_LABELS[name])], return_inverse=True)[1]
    train, test_ = train_test_split(
        range(len(rows)), test_size=0.3, stratify=labels, random_state=seed
    )
    columns = ", ".join(f"{quote_name(n)} {t}" for n, t in zip(names, types, strict=True))
    # A key lets the few equal rows of a real table lie on both sides, as the peer's split has them.
    for side, numbers in ("train", train), ("test", test_):
        db.load(side, f"{columns}, row_key bigint PRIMARY KEY", [(*rows[i], i) for i in numbers])

    terms = []
    roles = db.column("SELECT role FROM smote_columns('train', ?)", ALL_LABELS[name])
    for role, values in zip(roles[:-1], cells.T, strict=True):
        if role in ("key", "carried", "label"):
            continue
        if role == "category":
            levels = values.astype(str)[:, None]
            encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
            term = encoder.fit(levels[train]).transform(levels)
            term = term[:, 1:] if term.shape[1] == 2 else term
        else:
            parsed = pd.to_datetime(values).astype("int64") if role == "time" else values
            term = np.array(pd.to_numeric(parsed, errors="coerce"), dtype=float)[:, None]
            term[np.isnan(term)] = np.nanmean(term[train])
        terms.append(
            StandardScaler().fit(term[train]).transform(term) if term.shape[1] == 1 else term
        )
    features = np.hstack(terms)
    return (features[train], labels[train]), (features[test_], labels[test_])


def peer_measures(truth, scores, positive):
    predicted = scores.argmax(axis=1)
    if positive is None:
        average = {"average": "macro"}
        flags = np.eye(scores.shape[1])[truth]
    else:
        average = {"average": "macro", "labels": [positive]}
        flags = truth == positive
    ranked = scores if positive is None else scores[:, positive]
    return [
        metrics.accuracy_score(truth, predicted),
        metrics.balanced_accuracy_score(truth, predicted),
        *metrics.precision_recall_fscore_support(truth, predicted, zero_division=0, **average)[:3],
        metrics.roc_auc_score(flags, ranked),
        metrics.average_precision_score(flags, ranked),
        metrics.matthews_corrcoef(truth, predicted),
    ]


def area_matches(name, model, peer, tolerance):
    with SQLite() as db:
        train, (features, truth) = load_split(db, name)
        query = "SELECT roc_auc FROM smote_evaluate('train', 'test', ?, ?)"
        ours = db.value(query, ALL_LABELS[name], model)
    scores = peer.fit(*train).predict_proba(features)
    theirs = peer_measures(truth, scores, 1 if scores.shape[1] == 2 else None)[5]
    assert abs(ours - theirs) <= tolerance, f"{ours} against {theirs}"


for table in SHARED_LABELS:
    logistic = LogisticRegression(max_iter=1000)
    add_test(f"logistic AUC on {table}", area_matches, table, "logistic", logistic, 0.002)
for table in LARGER_TABLES:
    forest = RandomForestClassifier(random_state=0)
    add_test(f"forest AUC on {table}", area_matches, table, "forest", forest, 0.015)


def boosting_matches(name):
    """Over three splits, since LightGBM's own figures on one move by as much as we allow."""
    ours, theirs = [], []
    for seed in range(3):
        with SQLite() as db:
            train, (features, truth) = load_split(db, name, seed)
            query = "SELECT roc_auc, average_precision FROM smote_evaluate(?, ?, ?, 'boosting')"
            ours += db.rows(query, "train", "test", ALL_LABELS[name])
        scores = LGBMClassifier(verbose=-1, n_jobs=1).fit(*train).predict_proba(features)
        rare = np.bincount(truth).argmin() if scores.shape[1] == 2 else None
        theirs.append(peer_measures(truth, scores, rare)[5:7])
    gaps = np.mean(ours, axis=0) - np.mean(theirs, axis=0)
    assert abs(gaps[0]) <= 0.01 and abs(gaps[1]) <= 0.02, gaps


for table in *LARGER_TABLES, "bank_additional", "hypothyroid", "stroke", "telco_churn":
    add_test(f"boosting on {table}", boosting_matches, table)


def load_in_time(db, name):
    """The peer can deal the same folds only in time. Returns its features and labels."""
    names, _, rows = read_shared(name)
    rows = sorted(set(rows))  # copies would all count as the earliest
    cells = np.random.default_rng(0).permutation(np.array(rows, dtype=object))[
        : len(rows) // 24 * 24
    ]
    column = names.index(ALL_LABELS[name])
    labels = np.unique(cells[:, column], return_inverse=True)[1]
    features = np.delete(cells, column, axis=1).astype(float)
    columns = ", ".join(f"x{i} float8" for i in range(features.shape[1]))
    numbered = enumerate(zip(features.tolist(), labels.tolist(), strict=True))
    db.load(
        "t", f"id bigint PRIMARY KEY, {columns}, y bigint", [(i, *x, y) for i, (x, y) in numbered]
    )
    return features, labels


def peer_scores(features, labels, train, test_, class_weight=None):
    scaler = StandardScaler().fit(features[train])
    peer = LogisticRegression(class_weight=class_weight, tol=1e-7, max_iter=2000)
    peer.fit(scaler.transform(features[train]), labels[train])
    return peer.predict_proba(scaler.transform(features[test_]))


def compare_in_time(db, columns, methods):
    query = f"SELECT {columns} FROM smote_compare('t', 'y', ?, order_by => 'id')"
    return db.rows(query, json.dumps(methods))


def class_weight_and_verdict_match(name):
    with SQLite() as db:
        features, labels = load_in_time(db, name)
        ours = compare_in_time(db, "roc_auc, balanced_accuracy, verdict", ["none", "class_weight"])
    folds = list(TimeSeriesSplit(5).split(features))
    rare = np.bincount(labels).argmin()
    plain, weighted = (
        np.array(
            [
                peer_measures(labels[b], peer_scores(features, labels, a, b, weights), rare)
                for a, b in folds
            ]
        )
        for weights in (None, "balanced")
    )
    np.testing.assert_allclose(ours[1][:2], weighted.mean(axis=0)[[5, 1]], atol=0.002)

    leads = (weighted - plain)[:, 6]
    ratio = np.mean([len(b) / len(a) for a, b in folds])
    clear = abs(leads.mean()) > stats.t.ppf(0.975, 4) * leads.std(ddof=1) * (1 / 5 + ratio) ** 0.5
    expected = ("better" if leads.mean() > 0 else "worse") if clear else "no clear difference"
    assert ours[1][2] == expected, (ours[1][2], leads)


for table in "mammography", "phoneme", "pima", "satimage", "vehicle":
    add_test(f"class_weight and the verdict on {table}", class_weight_and_verdict_match, table)


@test
def the_threshold_is_the_best_on_inner_folds():
    with SQLite() as db:
        features, labels = load_in_time(db, "phoneme")
        ((ours,),) = compare_in_time(db, "balanced_accuracy", ["threshold"])
    theirs = []
    for train, test_ in TimeSeriesSplit(5).split(features):
        inner = list(TimeSeriesSplit(3).split(train))
        scores = np.concatenate([peer_scores(features, labels, a, b)[:, 1] for a, b in inner])
        fpr, tpr, cuts = metrics.roc_curve(np.concatenate([labels[b] for _, b in inner]), scores)
        predicted = peer_scores(features, labels, train, test_)[:, 1] >= cuts[(tpr - fpr).argmax()]
        theirs.append(metrics.balanced_accuracy_score(labels[test_], predicted))
    assert abs(ours - np.mean(theirs)) < 0.002, (ours, theirs)


def measures_match_on_our_scores(name, model):
    label = ALL_LABELS[name]
    with SQLite() as db:
        _, (_, truth) = load_split(db, name)
        classes = db.column("SELECT label FROM smote_classes('train', ?) ORDER BY label", label)
        query = "SELECT score FROM smote_scores('train', 'test', ?, ?, ?) ORDER BY base"
        scores = np.array([db.column(query, label, model, str(each)) for each in classes]).T
        order = np.argsort(db.column("SELECT row_key FROM test ORDER BY rowid"))
        query = f"SELECT {MEASURES}, brier FROM smote_evaluate('train', 'test', ?, ?)"
        (ours,) = db.rows(query, label, model)
    truth = truth[order]
    if len(classes) == 2:
        rare = np.bincount(truth).argmin()
        brier = metrics.brier_score_loss(truth == rare, scores[:, rare])
    else:
        rare, brier = None, metrics.brier_score_loss(truth, scores)
    np.testing.assert_allclose(ours, [*peer_measures(truth, scores, rare), brier], atol=1e-12)


for table, model in ("pima", "forest"), ("oil_spill", "boosting"), ("glass", "logistic"):
    add_test(f"measures of {model} on {table}", measures_match_on_our_scores, table, model)


def tied_problem(db, seed, shares):
    """A few values of one number, so that scores tie. Returns the truth and the peer's scores."""
    random = np.random.default_rng(seed)
    sides = []
    for name in "train", "test":
        labels = np.append(random.choice(len(shares), 300, p=shares), range(len(shares)))
        values = random.integers(4, size=len(labels)) + 2 * (labels == 1) + 0.5
        db.load(name, "x float8, y bigint", zip(values.tolist(), labels.tolist(), strict=True))
        sides.append((values[:, None], labels))
    (train, train_labels), (test_, truth) = sides
    scaler = StandardScaler().fit(train)
    peer = LogisticRegression(tol=1e-9, max_iter=1000).fit(scaler.transform(train), train_labels)
    return truth, peer.predict_proba(scaler.transform(test_))


@test
def measures_are_equal_with_ties_and_an_empty_predicted_class():
    never_predicted = 0
    for seed, shares in enumerate([[0.7, 0.3], [0.99, 0.01], [0.55, 0.4, 0.05], [0.4, 0.3, 0.3]]):
        with SQLite() as db:
            truth, scores = tied_problem(db, seed, shares)
            never_predicted += len(set(scores.argmax(axis=1))) < len(shares)
            query = f"SELECT {MEASURES} FROM smote_evaluate('train', 'test', 'y', positive => ?)"
            for positive in None, 0, 1:
                (ours,) = db.rows(query, positive)
                meant = 1 if positive is None and len(shares) == 2 else positive
                np.testing.assert_allclose(ours, peer_measures(truth, scores, meant), atol=1e-12)
    assert never_predicted >= 2


@test
def the_curve_is_equal():
    with SQLite() as db:
        truth, scores = tied_problem(db, 0, [0.7, 0.3])
        ours = np.array(
            db.rows("SELECT fpr, tpr, threshold FROM smote_roc('train', 'test', 'y')")
        ).T
    theirs = metrics.roc_curve(truth, scores[:, 1], drop_intermediate=False)
    np.testing.assert_allclose(ours[:2], theirs[:2], atol=1e-15)
    np.testing.assert_allclose(ours[2], theirs[2], atol=1e-3)


main()
