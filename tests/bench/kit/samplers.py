"""Each sampler beside its peer, and the race between them."""

import contextlib
import dataclasses
import functools
import inspect
import warnings

import numpy as np
import pandas as pd
from imblearn import combine
from imblearn import over_sampling as over
from imblearn import under_sampling as under
from imblearn.utils import check_neighbors_object
from sklearn.model_selection import train_test_split

from .databases import call, databases, time_statement
from .floors import floors, time_hosts_json
from .neighbors import CORES, fastest_search
from .report import Report
from .timing import best_of, off_the_clock
from .trips import with_trip


class Split:
    def fit_resample(self, features, labels):
        return train_test_split(features, labels, test_size=0.3, stratify=labels)[::2]


class GaussianSmote:
    """imbalanced-learn has none, so this is the method in NumPy, with the peer's search."""

    def fit_resample(self, features, labels):
        random, sizes, parts = np.random.default_rng(0), np.bincount(labels), [features]
        k = features.shape[1] + 1
        for label in np.flatnonzero(sizes < sizes.max()):
            members = features[labels == label]
            search = check_neighbors_object("k", k, additional_neighbor=1).fit(members)
            near = members[search.kneighbors(members, return_distance=False)]
            means = near.mean(axis=1, keepdims=True)
            wanted = sizes.max() - sizes[label]
            draws = random.standard_normal((len(members), -(-wanted // len(members)), k + 1))
            made = means + draws @ (near - means) / k**0.5
            parts.append(made.reshape(-1, features.shape[1])[:wanted])
        added = np.repeat(np.arange(len(sizes)), sizes.max() - sizes)
        return np.vstack(parts), np.concatenate([labels, added])


def _grown(sizes):
    return len(sizes) * sizes.max()


def _shrunk(sizes):
    return len(sizes) * sizes.min()


@dataclasses.dataclass
class Sampler:
    method: str
    peer: object  # makes it, given the options
    rows: object  # given the class sizes; for a cleaner, before it cleans
    options: dict = dataclasses.field(default_factory=dict)
    cleans: bool = False
    searches_all: bool = True
    slack: float = 0.01  # of the rows that the peer cleans away, by which ours may differ

    def __str__(self):
        return " ".join([self.method, *(f"{name}={v}" for name, v in self.options.items())])

    @property
    def takes_k(self):
        return "k" in inspect.signature(self.peer).parameters

    def given(self, **options):
        return dataclasses.replace(self, options=self.options | options)


def _borderline(k=5, kind=1):
    return over.BorderlineSMOTE(k_neighbors=k, kind=f"borderline-{kind}", random_state=0)


def _near_miss(k=3, version=1):
    return under.NearMiss(n_neighbors=k, version=version)


def _kmeans_smote(balance_threshold, k=2):
    """At its default threshold the peer fails, since the small class dominates no cluster."""
    return over.KMeansSMOTE(
        k_neighbors=k, cluster_balance_threshold=balance_threshold, random_state=0
    )


def _seeded(peer, **options):
    return functools.partial(peer, random_state=0, **options)


def _smote(k=5):
    return over.SMOTE(k_neighbors=k, random_state=0)


SAMPLERS = {
    str(sampler): sampler
    for sampler in [
        Sampler("smote", _smote, _grown, searches_all=False),
        Sampler("adasyn", lambda k=5: over.ADASYN(n_neighbors=k, random_state=0), _grown),
        Sampler("borderline_smote", _borderline, _grown),
        Sampler("borderline_smote", _borderline, _grown, {"kind": 2}),
        Sampler("random_oversample", over.RandomOverSampler, _grown, searches_all=False),
        Sampler("random_undersample", under.RandomUnderSampler, _shrunk, searches_all=False),
        Sampler("near_miss", _near_miss, _shrunk),
        Sampler("near_miss", _near_miss, _shrunk, {"version": 2}),
        Sampler("near_miss", _near_miss, _shrunk, {"version": 3}),
        Sampler("tomek_links", under.TomekLinks, sum, cleans=True),
        Sampler(
            "edited_nn", lambda k=3: under.EditedNearestNeighbours(n_neighbors=k), sum, cleans=True
        ),
        Sampler(
            "smote_tomek", lambda k=5: combine.SMOTETomek(smote=_smote(k)), _grown, cleans=True
        ),
        Sampler("smote_enn", lambda k=5: combine.SMOTEENN(smote=_smote(k)), _grown, cleans=True),
        Sampler("stratified_split", Split, lambda sizes: 0.7 * sum(sizes), searches_all=False),
    ]
}

# The other samplers, under the rows at which each one's peer takes a few seconds.
SAMPLERS_BY_ROWS = {
    400_000: [
        Sampler("gaussian_smote", GaussianSmote, _grown),
        Sampler("random_oversample", over.RandomOverSampler, _grown, {"shrinkage": 1.0}),
        Sampler("kmeans_smote", _kmeans_smote, _grown, {"balance_threshold": 0.1}),
    ],
    20_000: [
        Sampler("svm_smote", lambda k=5: over.SVMSMOTE(k_neighbors=k, random_state=0), _grown),
        Sampler("cluster_centroids", _seeded(under.ClusterCentroids), _shrunk),
        Sampler("repeated_enn", under.RepeatedEditedNearestNeighbours, sum, cleans=True),
    ],
    40_000: [
        Sampler("all_knn", under.AllKNN, sum, cleans=True),
        # This and the other two with more slack differ by design; docs/methods.md says how.
        Sampler(
            "neighborhood_cleaning", under.NeighbourhoodCleaningRule, sum, cleans=True, slack=0.5
        ),
        Sampler("one_sided_selection", _seeded(under.OneSidedSelection), sum, cleans=True, slack=2),
    ],
    5_000: [
        Sampler(
            "instance_hardness", _seeded(under.InstanceHardnessThreshold, n_jobs=CORES), _shrunk
        )
    ],
    2_000: [
        Sampler(
            "condensed_nn", _seeded(under.CondensedNearestNeighbour), sum, cleans=True, slack=0.3
        )
    ],
}


def _resample(table, sampler):
    """Returns how many rows came out. The peer is spared carrying text and decoding categories."""
    peer, features = sampler.peer(**sampler.options), table.numbers
    if not table.is_matrix:
        features = np.where(np.isnan(features), np.nanmean(features, axis=0), features)
    if table.categories:
        codes = np.column_stack([pd.factorize(column)[0] + 1 for column in table.categories])
        if sampler.method != "smote":
            codes = np.hstack([np.eye(column.max() + 1)[column] for column in codes.T])
        elif width := features.shape[1]:
            places = list(range(width, width + codes.shape[1]))
            peer = over.SMOTENC(places, k_neighbors=peer.k_neighbors)
        else:
            peer = over.SMOTEN(k_neighbors=peer.k_neighbors)
        features = np.hstack([features, codes])
    labels = peer.fit_resample(features, table.labels)[1]
    with off_the_clock():
        if len(np.unique(labels)) < len(table.class_sizes):
            raise ValueError("a class was erased")
    return len(labels)


def time_peer(table, sampler):
    """Its call on arrays in memory, whose result is a count of rows; None if it fails."""
    # SMOTENC searches a sparse matrix and SMOTEN its own metric, and faiss takes neither.
    own_search = sampler.method == "smote" and table.categories
    with contextlib.nullcontext() if own_search else fastest_search(), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return best_of(lambda: _resample(table, sampler))
        except (ValueError, RuntimeError):
            return None


def check_rows(table, sampler, ours, peers):
    """So that a wrong result cannot look fast."""
    planned = sampler.rows(table.class_sizes)
    if sampler.options.get("emit") == "synthetic":
        planned -= len(table)
    if not sampler.cleans:
        expected, slack = planned, len(table.class_sizes) * (sampler.peer is Split)
    elif table.has_ties:
        expected, slack = peers, 0.25 * planned  # the peer breaks ties otherwise, and encodes
    else:
        is_random = sampler.method.startswith("smote")
        expected = peers
        slack = 30 + 0.2 * (planned - peers) if is_random else 2 + sampler.slack * (planned - peers)
    assert abs(ours - expected) <= slack, f"{ours} rows, where {expected} were expected"


def _time_form(db, sampler, form):
    # The peer does not scale, and a cleaner's rows can be checked only against the peer's.
    options = sampler.options | ({"scale": "none"} if sampler.cleans else {})
    template = "SELECT {}" if form == "into" else "CREATE TABLE result AS SELECT * FROM {}"
    return time_statement(db, template.format(call(form, sampler.method, options)))


def time_ours(db, table, sampler, form="into", peers_rows=None):
    timing = _time_form(db, sampler, form)
    check_rows(table, sampler, timing.result, peers_rows)
    return timing


def race_report(caption):
    return Report.of_ratios(caption, "Table", "Function", "Form", "Host", peer="Peer and its trip")


def _explain_miss(db, table, sampler, form):
    found = floors(db, table, form)
    if form == "json":
        _time_form(db, sampler, "into")
        found["the host's JSON of the finished rows"] = time_hosts_json(db, table)
    return found


def race(report, table, samplers, goal=lambda sampler: 2, forms=("into",)):
    """Adds rows to a race_report()."""
    calls = [(sampler, time_peer(table, sampler)) for sampler in samplers]
    for db in databases(table):
        for sampler, peer in calls:
            for form in forms:
                cells = table.name, sampler, form, db.host
                with report.case(*cells):
                    if peer:
                        trip = with_trip(db, table, peer)
                        ours = time_ours(db, table, sampler, form, peer.result)
                        explain = functools.partial(_explain_miss, db, table, sampler, form)
                        report.ratio(cells, ours, trip, goal(sampler), explain)
                    elif sampler.cleans:
                        report.row(*cells, "", "fails, or erases a class")
                    else:
                        report.row(*cells, time_ours(db, table, sampler, form), "fails")
