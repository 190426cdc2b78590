"""Models and measures against scikit-learn's, on the same splits."""

import numpy as np
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from harness import SHARED_LABELS, SQLite, add_test, main, read_shared, test
from harness.dialect import quote_name

MEASURES = 'accuracy, balanced_accuracy, "precision", recall, f1, roc_auc'


def load_split(db, name):
    """Loads "train" and "test". Returns the peer's features and labels for each."""
    names, types, rows = read_shared(name)
    cells = np.array(rows, dtype=object)
    labels = np.unique(cells[:, names.index(SHARED_LABELS[name])], return_inverse=True)[1]
    train, test_ = train_test_split(
        range(len(rows)), test_size=0.3, stratify=labels, random_state=0
    )
    columns = ", ".join(f"{quote_name(n)} {t}" for n, t in zip(names, types, strict=True))
    db.load("train", columns, cells[train].tolist())
    db.load("test", columns, cells[test_].tolist())

    terms = []
    roles = db.column("SELECT role FROM smote_columns('train', ?)", SHARED_LABELS[name])
    for role, values in zip(roles, cells.T, strict=True):
        if role in ("key", "carried", "label"):
            continue
        if role == "category":
            levels = values.astype(str)[:, None]
            encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
            term = encoder.fit(levels[train]).transform(levels)
            term = term[:, 1:] if term.shape[1] == 2 else term
        else:
            term = values.astype(float)[:, None]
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
        area = metrics.roc_auc_score(truth, scores, multi_class="ovr")
    else:
        average = {"average": "macro", "labels": [positive]}
        area = metrics.roc_auc_score(truth == positive, scores[:, positive])
    return [
        metrics.accuracy_score(truth, predicted),
        metrics.balanced_accuracy_score(truth, predicted),
        *metrics.precision_recall_fscore_support(truth, predicted, zero_division=0, **average)[:3],
        area,
    ]


def area_matches(name, model, peer, tolerance):
    with SQLite() as db:
        train, (features, truth) = load_split(db, name)
        query = "SELECT roc_auc FROM smote_evaluate('train', 'test', ?, ?)"
        ours = db.value(query, SHARED_LABELS[name], model)
    scores = peer.fit(*train).predict_proba(features)
    theirs = peer_measures(truth, scores, 1 if scores.shape[1] == 2 else None)[-1]
    assert abs(ours - theirs) <= tolerance, f"{ours} against {theirs}"


for table in SHARED_LABELS:
    logistic = LogisticRegression(max_iter=1000)
    add_test(f"logistic AUC on {table}", area_matches, table, "logistic", logistic, 0.002)
for table in "adult_sample", "mammography", "phoneme", "satimage":
    forest = RandomForestClassifier(random_state=0)
    add_test(f"forest AUC on {table}", area_matches, table, "forest", forest, 0.015)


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
