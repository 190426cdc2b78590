"""The samplers against imbalanced-learn's, at scale => 'none' and rules => 'none'."""

import collections
import functools
import json
import warnings

import numpy as np
from imblearn.over_sampling import (
    ADASYN,
    SMOTE,
    SVMSMOTE,
    BorderlineSMOTE,
    KMeansSMOTE,
    RandomOverSampler,
)
from imblearn.under_sampling import (
    ClusterCentroids,
    EditedNearestNeighbours,
    InstanceHardnessThreshold,
    NearMiss,
    TomekLinks,
)
from scipy import stats
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs, make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from harness import SHARED_LABELS, SQLite, add_test, equal, main, raises, read_shared, test

REAL = "pima", "glass", "vehicle", "ionosphere", "phoneme", "mammography", "satimage", "vowel"
GENERATED = {"two classes": (2, [0.85]), "four classes": (12, [0.5, 0.25, 0.15])}
UNLIKELY = 1e-4  # a p-value; every seed is fixed

warnings.filterwarnings("ignore", "The number of the samples to be selected is larger")


class Table:
    """A row's id is its place. Labels are numbered from 0."""

    def __init__(self, features, labels):
        self.x, self.y = features, np.unique(labels, return_inverse=True)[1]
        self.sizes = np.bincount(self.y)
        self.small = int(self.sizes.argmin())
        self.members = np.flatnonzero(self.y == self.small)
        self.db = SQLite()
        names = [f"x{i}" for i in range(features.shape[1])]
        self.roles = json.dumps(dict.fromkeys(names, "number"))
        rows = [(i, *row, int(self.y[i])) for i, row in enumerate(features.tolist())]
        self.db.load("t", f"id int PRIMARY KEY, {' real, '.join(names)} real, label int", rows)

    def ours(self, fields, function, **options):
        taken = self.db.value("SELECT max(options) FROM smote_methods() WHERE method = ?", function)
        options |= dict.fromkeys({"scale", "rules"} & set(json.loads(taken or '["scale"]')), "none")
        options["roles"] = self.roles
        named = "".join(f", {name} => ?" for name in options)
        query = f"SELECT {fields} FROM {function}('t', 'label'{named})"
        return self.db.rows(query, *options.values())

    def made(self, function, **options):
        """The bases and the features of the new rows."""
        rows = self.ours("base, data", function, emit="synthetic", **options)
        features = [list(json.loads(data).values())[1:-1] for _, data in rows]
        return np.array([base for base, _ in rows]), np.array(features)

    def grown(self, function, rows, **options):
        """The bases, partners and gaps of `rows` more of the smallest class."""
        counts = json.dumps({self.small: len(self.members) + rows})
        made = self.ours(
            "base, neighbor, gap", function, counts=counts, emit="synthetic", **options
        )
        return map(np.array, zip(*made, strict=True))

    def grown_by(self, peer, rows, **options):
        """The new rows of the peer, which does not tell their parents."""
        target = {self.small: len(self.members) + rows}
        made = peer(sampling_strategy=target, random_state=0, **options).fit_resample(
            self.x, self.y
        )
        return made[0][len(self.x) :]

    def neighbors(self, k, among):
        """Pairs of a row of the smallest class and one of its k nearest `among` some rows."""
        search = NearestNeighbors(n_neighbors=k + 1).fit(self.x[among])
        found = among[search.kneighbors(self.x[self.members], return_distance=False)[:, 1:]]
        return {
            (base, other) for base, row in zip(self.members, found, strict=True) for other in row
        }


@functools.cache
def table(name):
    if name in GENERATED:
        width, weights = GENERATED[name]
        shape = {"n_features": width, "n_informative": width, "n_redundant": 0}
        classes = {"n_classes": len(weights) + 1, "weights": weights}
        return Table(*make_classification(900, **shape, **classes, flip_y=0.05, random_state=1))
    names, _, rows = read_shared(name)
    cells, label = np.array(rows, dtype=object), names.index(SHARED_LABELS[name])
    features = np.delete(cells, label, axis=1).astype(float)
    # Real tables are full of ties, which the peer breaks in no defined way. Noise parts them.
    noise = np.random.default_rng(0).normal(size=features.shape) * features.std(axis=0) * 0.01
    return Table(features + noise, cells[:, label])


DETERMINISTIC = [
    ("tomek_links", {}, TomekLinks()),
    ("tomek_links", {"classes": "all"}, TomekLinks(sampling_strategy="all")),
    ("edited_nn", {}, EditedNearestNeighbours()),
    (
        "edited_nn",
        {"k": 2, "vote": "mode"},
        EditedNearestNeighbours(n_neighbors=2, kind_sel="mode"),
    ),
    (
        "edited_nn",
        {"vote": "mode", "classes": "all"},
        EditedNearestNeighbours(kind_sel="mode", sampling_strategy="all"),
    ),
    ("near_miss", {}, NearMiss()),
    ("near_miss", {"version": 2, "k": 4}, NearMiss(version=2, n_neighbors=4)),
    ("near_miss", {"version": 3}, NearMiss(version=3)),
]


def keeps_the_same_rows(name, function, options, peer):
    t = table(name)
    peer.fit_resample(t.x, t.y)
    theirs = set(peer.sample_indices_)
    if len(set(t.y[peer.sample_indices_])) < len(t.sizes):
        with raises("would remove every row of class"):
            t.ours("base", function, **options)
        return
    ours = {key for (key,) in t.ours("base", function, **options)}
    if options.get("version") == 3:
        # Where its shortlist is short, the peer stops and we go on to the count.
        equal((theirs - ours, len(ours)), (set(), t.sizes.min() * len(t.sizes)))
    else:
        equal(ours ^ theirs, set())


def trace(t, made, pairs):
    """For each row, the one of `pairs` that it lies between, and its gap. There must be one."""
    pairs = np.array(sorted(pairs))
    starts, spans = t.x[pairs[:, 0]], t.x[pairs[:, 1]] - t.x[pairs[:, 0]]
    lengths = (spans**2).sum(axis=1)
    for row in made:
        gaps = ((row - starts) * spans).sum(axis=1) / lengths
        misses = ((starts + gaps.clip(0, 1)[:, None] * spans - row) ** 2).sum(axis=1) / lengths
        best = misses.argmin()
        assert misses[best] < 1e-12, "the peer has a row between no parents of ours"
        yield *pairs[best], gaps[best]


def same_parents_and_gaps(t, function, peer, bases):
    """Ours use every base with each of its 5 nearest, and the peer's rows lie between those."""
    base, partner, gap = t.grown(function, 150 * len(bases))
    pairs = set(zip(base, partner, strict=True))
    equal(pairs ^ {pair for pair in t.neighbors(5, t.members) if pair[0] in bases}, set())
    uses = collections.Counter(zip(base, partner, strict=True))
    assert stats.chisquare(list(uses.values())).pvalue > UNLIKELY
    assert stats.kstest(gap, "uniform").pvalue > UNLIKELY

    theirs = np.array([gap for *_, gap in trace(t, t.grown_by(peer, 200), pairs)])
    # Between mutual neighbours, a gap cannot be told from 1 - gap.
    assert stats.ks_2samp(abs(gap - 0.5), abs(theirs - 0.5)).pvalue > UNLIKELY


def smote_has_the_same_parents(name):
    t = table(name)
    same_parents_and_gaps(t, "smote", SMOTE, set(t.members))


def danger_by_peer(t):
    peer = BorderlineSMOTE(sampling_strategy={t.small: len(t.members) + 1}, random_state=0)
    peer.fit_resample(t.x, t.y)
    return set(peer.in_danger_indices[t.small])


def borderline_smote_has_the_same_parents(name):
    t = table(name)
    danger = danger_by_peer(t)
    judged = t.ours("base, label, category", "borderline_categories")
    equal({key for key, *rest in judged if rest == [t.small, "danger"]}, danger)
    if danger:
        same_parents_and_gaps(t, "borderline_smote", BorderlineSMOTE, danger)


def borderline_smote_2_has_the_same_parents(name):
    t = table(name)
    danger = danger_by_peer(t)
    base, partner, gap = t.grown("borderline_smote", 150 * len(danger or t.members), kind=2)
    if not danger:
        equal(set(base), set(t.members))
        return
    pairs = set(zip(base, partner, strict=True))
    equal(pairs ^ {p for p in t.neighbors(5, np.arange(len(t.x))) if p[0] in danger}, set())
    foreign = t.y[partner] != t.small
    assert stats.kstest(np.where(foreign, 2 * gap, gap), "uniform").pvalue > UNLIKELY
    for _, other, step in trace(t, t.grown_by(BorderlineSMOTE, 200, kind="borderline-2"), pairs):
        assert step < 0.5 or t.y[other] == t.small


def adasyn_has_the_same_quotas(name):
    """The peer makes each base's rows in turn, and rounds quotas singly: choose whole ones."""
    t = table(name)
    hardness = collections.Counter(
        base for base, other in t.neighbors(5, np.arange(len(t.x))) if t.y[other] != t.small
    )
    rows = hardness.total()
    base, partner, gap = t.grown("adasyn", rows)
    equal(collections.Counter(base), hardness)
    allowed = t.neighbors(5, t.members)
    equal(set(zip(base, partner, strict=True)) - allowed, set())
    assert stats.kstest(gap, "uniform").pvalue > UNLIKELY

    for row, key in zip(t.grown_by(ADASYN, rows), sorted(base), strict=True):
        list(trace(t, [row], [pair for pair in allowed if pair[0] == key]))


def svm_smote_has_the_same_support_vectors(name):
    """Both solvers stop short of the optimum, so a row on the margin may go either way."""
    t = table(name)
    peer = SVMSMOTE(sampling_strategy={t.small: len(t.members) + 1}, random_state=0)
    peer.fit_resample(t.x, t.y)
    judged = t.ours("base, category", "borderline_categories")
    border = {key: category for key, category in judged if t.y[key] == t.small}
    theirs = {key for key in peer.svm_estimator_.support_ if border.get(key, "noise") != "noise"}
    base, partner, gap = t.grown("svm_smote", 20 * len(t.members))
    assert len(set(base) ^ theirs) <= 1 + len(theirs) / 100, set(base) ^ theirs
    equal(set(zip(base, partner, strict=True)) - t.neighbors(5, t.members), set())
    safe = np.array([border[key] == "safe" for key in base])
    assert stats.kstest(np.where(safe, -2 * gap, gap), "uniform").pvalue > UNLIKELY


def shrinkage_adds_the_same_noise(name):
    t = table(name)
    size = len(t.members) + 2000
    base, ours = t.made("random_oversample", shrinkage=0.7, counts=json.dumps({t.small: size}))
    peer = RandomOverSampler(sampling_strategy={t.small: size}, shrinkage=0.7, random_state=0)
    theirs = (peer.fit_resample(t.x, t.y)[0] - t.x[peer.sample_indices_])[len(t.x) :]
    unit = np.maximum(t.x[t.members].std(axis=0), 1e-9)
    noises = ((ours - t.x[base]) / unit).ravel(), (theirs / unit).ravel()
    assert stats.ks_2samp(*noises).pvalue > UNLIKELY


def centroids_are_as_close_to_the_rows(name):
    t = table(name)
    large = int(t.sizes.argmax())
    size = min(int(t.sizes.min()), 300)
    _, ours = t.made("cluster_centroids", counts=json.dumps({large: size}))
    rows, labels = ClusterCentroids(sampling_strategy={large: size}, random_state=0).fit_resample(
        t.x, t.y
    )

    def inertia(centers):
        search = NearestNeighbors(n_neighbors=1).fit(centers)
        return (search.kneighbors(t.x[t.y == large])[0] ** 2).sum()

    ratio = inertia(ours) / inertia(rows[labels == large])
    assert ratio < 1.1, ratio


def instance_hardness_keeps_nearly_the_same_rows(name):
    """The folds differ, and so do the scores, most of all in a small class."""
    t = table(name)
    large = int(t.sizes.argmax())
    size = int(t.sizes.max() * 0.6)
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    peer = InstanceHardnessThreshold(
        estimator=model, sampling_strategy={large: size}, random_state=0
    )
    peer.fit_resample(t.x, t.y)
    kept = t.ours("base", "instance_hardness", model="logistic", counts=json.dumps({large: size}))
    ours = {key for (key,) in kept if t.y[key] == large}
    equal(len(ours), size)
    assert len(ours & set(peer.sample_indices_)) > (0.9 if size > 100 else 0.8) * size


@test
def kmeans_smote_has_the_same_quotas():
    """Where the clusters are plain to both. The peer rounds each quota up."""
    centers = 100 * np.eye(4)
    sizes, spreads = [400, 20, 23, 26], [1, 0.5, 0.5, 0.45]
    features, blobs = make_blobs(sizes, centers=centers, cluster_std=spreads, random_state=0)
    t = Table(features, blobs > 0)
    theirs = t.grown_by(KMeansSMOTE, 1000, kmeans_estimator=KMeans(4, random_state=0))
    _, ours = t.made("kmeans_smote", clusters=4, counts=json.dumps({1: 69 + 1000}))
    quotas = [np.bincount(rows.argmax(axis=1), minlength=4) for rows in (ours, theirs)]
    assert quotas[0].sum() == 1000 and quotas[0][1:].min() > 1, quotas
    assert set(quotas[1] - quotas[0]) <= {0, 1}, quotas


for name in [*GENERATED, *REAL]:
    for function, options, peer in DETERMINISTIC:
        title = f"{name}: {function} {options or ''} keeps the same rows"
        add_test(title, keeps_the_same_rows, name, function, options, peer)
    for check in (
        smote_has_the_same_parents,
        borderline_smote_has_the_same_parents,
        borderline_smote_2_has_the_same_parents,
        adasyn_has_the_same_quotas,
        svm_smote_has_the_same_support_vectors,
        shrinkage_adds_the_same_noise,
        centroids_are_as_close_to_the_rows,
        instance_hardness_keeps_nearly_the_same_rows,
    ):
        add_test(f"{name}: {check.__name__.replace('_', ' ')}", check, name)

main()
