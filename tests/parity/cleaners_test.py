"""The cleaners that work in several steps, against imbalanced-learn and scikit-learn."""

import functools

import numpy as np
from imblearn.under_sampling import (
    AllKNN,
    EditedNearestNeighbours,
    NeighbourhoodCleaningRule,
    RepeatedEditedNearestNeighbours,
    TomekLinks,
)
from scipy.spatial.distance import cdist
from sklearn.datasets import make_classification
from sklearn.neighbors import KNeighborsClassifier

from harness import SQLite, add_test, equal, main

# The features, the shares of the classes, and how far apart those lie.
TABLES = {
    "two classes": (3, [0.85, 0.15], 1.0),
    "three classes": (8, [0.6, 0.32, 0.08], 1.5),
    "classes of nearly one size": (4, [0.5, 0.3, 0.2], 1.0),
}


@functools.cache
def table(name):
    width, weights, apart = TABLES[name]
    shape = {"n_features": width, "n_informative": width, "n_redundant": 0}
    classes = {"n_classes": len(weights), "weights": weights, "class_sep": apart}
    x, y = make_classification(2500, **shape, **classes, flip_y=0.03, random_state=2)
    db = SQLite()
    columns = "".join(f"x{i} real, " for i in range(width))
    rows = [(i, *row, int(y[i])) for i, row in enumerate(x.tolist())]
    db.load("t", f"id int PRIMARY KEY, {columns} label int", rows)
    return db, x, y


def kept(db, function, **options):
    named = "".join(f", {name} => ?" for name in options)
    query = f"SELECT base FROM {function}('t', 'label', scale => 'none'{named})"
    return np.array(db.column(query, *options.values()))


def edited_in_passes(x, y, neighbors, vote):
    """The peer's single passes, up to the one that goes too far, which the peer would keep."""
    rows, sizes = np.arange(len(y)), np.bincount(y)
    for k in neighbors:
        peer = EditedNearestNeighbours(n_neighbors=k, kind_sel=vote)
        peer.fit_resample(x[rows], y[rows])
        left = rows[np.sort(peer.sample_indices_)]
        if np.bincount(y[left], minlength=len(sizes)).min() < sizes.min():
            return rows, False
        rows = left
    return rows, True


def repeats_as_the_peer_does(name, function, vote):
    db, x, y = table(name)
    repeated = function == "repeated_enn"
    expected, complete = edited_in_passes(x, y, [3] * 15 if repeated else [1, 2, 3], vote)
    ours = kept(db, function, vote=vote)
    equal(set(ours) ^ set(expected), set())
    peer = (RepeatedEditedNearestNeighbours if repeated else AllKNN)(kind_sel=vote)
    peer.fit_resample(x, y)
    equal(set(peer.sample_indices_) == set(ours), complete)


class WithoutItsOwnVote(KNeighborsClassifier):
    """Mends the peer's fault: it lets a minority row vote for itself."""

    def predict(self, x):
        votes = self._y[self.kneighbors(x, self.n_neighbors + 1, return_distance=False)[:, 1:]]
        return np.array([np.bincount(row).argmax() for row in votes])


def cleans_neighborhoods_as_the_peer_does(name, threshold):
    db, x, y = table(name)
    peer = NeighbourhoodCleaningRule(
        edited_nearest_neighbours=EditedNearestNeighbours(kind_sel="mode"),
        n_neighbors=WithoutItsOwnVote(3),
        threshold_cleaning=threshold,
    )
    peer.fit_resample(x, y)
    ours = kept(db, "neighborhood_cleaning", threshold=threshold)
    equal(set(ours) ^ set(peer.sample_indices_), set())


def condensed_rows_classify_every_row(name, classes):
    db, x, y = table(name)
    rows = kept(db, "condensed_nn", classes=classes)
    equal(KNeighborsClassifier(1).fit(x[rows], y[rows]).score(x, y), 1)
    assert len(rows) < 0.6 * len(y), len(rows)
    minority = np.flatnonzero(y == np.bincount(y).argmin())
    equal(set(minority) <= set(rows), classes != "all")


def one_sided_selection_follows_from_some_drawn_row():
    db, x, y = table("two classes")
    ours = set(kept(db, "one_sided_selection"))
    distances = cdist(x, x)
    to_minority = distances[:, y == 1].min(axis=1)
    for drawn in np.flatnonzero(y == 0):
        stays = to_minority <= distances[drawn]
        stays[drawn] = True
        rows = np.flatnonzero(stays)
        if ours <= set(rows):
            peer = TomekLinks(sampling_strategy=[0])
            peer.fit_resample(x[rows], y[rows])
            if set(rows[peer.sample_indices_]) == ours:
                return
    raise AssertionError("no row of the majority explains the result")


for name in TABLES:
    for function in "repeated_enn", "all_knn":
        for vote in "all", "mode":
            title = f"{name}: {function} with vote {vote} keeps the same rows"
            add_test(title, repeats_as_the_peer_does, name, function, vote)
    for threshold in 0.5, 4:
        title = f"{name}: neighborhood_cleaning at {threshold} keeps the same rows"
        add_test(title, cleans_neighborhoods_as_the_peer_does, name, threshold)
    for classes in "not minority", "all":
        title = f"{name}: condensed_nn of {classes} classifies every row rightly"
        add_test(title, condensed_rows_classify_every_row, name, classes)
add_test(
    "one_sided_selection follows from some drawn row",
    one_sided_selection_follows_from_some_drawn_row,
)

main()
