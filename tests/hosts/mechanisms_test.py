"""What sets each of the model-based and Gaussian samplers apart, on tables made to show it."""

import collections
import json
import math
import random
import statistics

from harness import equal, load_shared, main, on_both, on_postgres, raises

PLANE = "id int PRIMARY KEY, x float8, y float8, label text"
Made = collections.namedtuple("Made", "x y label base neighbor gap")


def blob(seed, size, label, x=0, y=0, spread=1):
    draw = random.Random(seed)
    return [(draw.gauss(x, spread), draw.gauss(y, spread), label) for _ in range(size)]


def load(db, rows, columns=PLANE):
    """A row's id is its place."""
    db.load("t", columns, [(key, *row) for key, row in enumerate(rows)])
    return rows


def made(db, method, options="", label="label"):
    parents = "CAST(base AS int), CAST(neighbor AS int), gap"
    call = f"{method}('t', '{label}', emit => 'synthetic'{options and ', '}{options})"
    rows = db.rows(f"SELECT CAST(data AS text), {parents} FROM {call}")
    cells = [(json.loads(data), rest) for data, *rest in rows]
    return [Made(row["x"], row["y"], row["label"], *rest) for row, rest in cells]


def kept(db, method, options=""):
    call = f"{method}('t', 'label'{options and ', '}{options})"
    return db.column(f"SELECT CAST(base AS int) FROM {call} WHERE label = 'a' AND NOT synthetic")


def close(got, expected, slack):
    assert abs(got - expected) <= slack, f"{got} is not within {slack} of {expected}"


@on_both
def svm_smote_grows_from_the_border_inward_in_danger_and_outward_in_safety(db):
    rows = load(db, blob(1, 300, "a") + blob(2, 100, "b", x=3) + [(-1.0, 0.0, "b")])
    border = dict(
        db.rows("SELECT CAST(base AS int), category FROM borderline_categories('t', 'label')")
    )
    new = made(db, "svm_smote", "out_step => 0.25, rules => 'none'")
    equal(len(new), 199)
    bases = collections.Counter(row.base for row in new)
    assert max(bases.values()) - min(bases.values()) <= 1 and len(bases) < 50
    assert {key for key in border if rows[key][0] < 1.5 and border[key] != "noise"} <= set(bases)
    equal(({border[base] for base in bases}, border[400]), ({"safe", "danger"}, "noise"))
    for row in new:
        assert -0.25 < row.gap <= 0 if border[row.base] == "safe" else 0 <= row.gap < 1
        start, end = rows[row.base], rows[row.neighbor]
        close(row.x, start[0] + row.gap * (end[0] - start[0]), 1e-9)
        equal(end[2], "b")


@on_both
def a_thinly_scattered_class_still_meets_its_count(db):
    load(db, [(i % 20 + i / 1000, i // 20, "ab"[i % 103 == 42]) for i in range(400)])
    for method in "svm_smote", "kmeans_smote":
        new = made(db, method, "k => 3")
        equal((len(new), {row.base for row in new}), (392, {42, 145, 248, 351}))


@on_postgres
def a_fallback_comes_with_a_notice(db):
    a_thinly_scattered_class_still_meets_its_count(db)
    equal(len(db.notices), 2)
    assert all('class "b"' in notice and "evenly" in notice for notice in db.notices), db.notices


@on_both
def kmeans_smote_shares_rows_among_the_clusters_that_the_class_dominates(db):
    tight, loose = blob(1, 12, "b", x=100), blob(2, 15, "b", y=100, spread=1.3)
    rows = load(db, tight + loose + blob(3, 6, "b") + blob(4, 1000, "a"))

    def sparsity(cluster):
        pairs = [math.dist(a[:2], b[:2]) for a in cluster for b in cluster if a is not b]
        exponent = 0.16 * math.log(len(cluster), 1.6) ** 1.8
        return statistics.fmean(pairs) ** exponent / len(cluster)

    def cluster_of(key):
        return round(rows[key][0] / 100), round(rows[key][1] / 100)

    def quotas(options):
        new = made(db, "kmeans_smote", f"clusters => 3, scale => 'none'{options}")
        assert all(cluster_of(row.base) == cluster_of(row.neighbor) for row in new)
        return collections.Counter(cluster_of(row.base) for row in new)

    first = round(967 * sparsity(tight) / (sparsity(tight) + sparsity(loose)))
    equal(quotas(""), {(1, 0): first, (0, 1): 967 - first})
    equal(quotas(", k => 12"), {(0, 1): 967})
    assert quotas(", balance_threshold => 0")[0, 0] > 0


@on_both
def where_no_cluster_qualifies_kmeans_smote_takes_those_richer_than_the_table(db):
    load(
        db, blob(1, 10, "b", x=100) + blob(2, 30, "a", x=100) + blob(3, 5, "b") + blob(4, 200, "a")
    )
    new = made(db, "kmeans_smote", "clusters => 2, scale => 'none'")
    equal((len(new), {row.base for row in new}), (215, set(range(10))))


@on_both
def gaussian_smote_draws_with_the_mean_and_covariance_of_the_neighbourhood(db):
    """The default k is 3, so each group of four is the neighbourhood of all its rows."""
    group = [(0.13, -0.31), (1.07, 2.23), (-1.51, -1.19), (2.41, 1.83)]
    far = [(x + 1000, y - 1000) for x, y in group]
    load(db, [(*point, "b") for point in group + far] + blob(1, 9, "a"))
    new = made(db, "gaussian_smote", "counts => '{\"b\": 8008}', rules => 'none'")
    equal({(row.neighbor, row.gap) for row in new}, {(None, None)})
    xs, ys = zip(*((row.x, row.y) for row in new if row.base < 4), strict=True)
    real_xs, real_ys = zip(*group, strict=True)
    equal(len(xs), 4000)
    for drawn, real in (xs, real_xs), (ys, real_ys):
        close(statistics.fmean(drawn), statistics.fmean(real), 0.1)
        close(statistics.variance(drawn), statistics.variance(real), 0.2)
    close(statistics.covariance(xs, ys), statistics.covariance(real_xs, real_ys), 0.2)


@on_both
def means_and_spreads_leave_out_missing_and_special_values(db):
    draw = random.Random(1)
    rows = [
        (draw.gauss(0, 1), draw.choice([None, 999, *[draw.gauss(50, 2)] * 3]), "aab"[i % 3])
        for i in range(1200)
    ]
    load(db, rows)
    for method, options in (
        ("gaussian_smote", "k => 300"),
        ("random_oversample", "shrinkage => 1"),
        ("cluster_centroids", "counts => '{\"a\": 100}'"),
    ):
        values = [row.y for row in made(db, method, options)]
        ordinary = [value for value in values if value not in (None, 999)]
        assert 40 < min(ordinary) < max(ordinary) < 60, method
        assert None in values and 999 in values, method


@on_both
def shrinkage_adds_noise_of_silvermans_bandwidth(db):
    rows = [(x, 100 * y, label) for x, y, label in blob(1, 50, "b")]
    load(db, rows + blob(2, 3050, "a", spread=9))
    new = made(db, "random_oversample", "shrinkage => 2, rules => 'none'")
    noises = [[row[axis] - rows[row.base][axis] for row in new] for axis in (0, 1)]
    for axis, noise in enumerate(noises):
        expected = 2 * statistics.pstdev(row[axis] for row in rows) * (1 / 3100) ** (1 / 6)
        close(statistics.pstdev(noise) / expected, 1, 0.05)
        close(statistics.fmean(noise) / expected, 0, 0.06)
    close(statistics.correlation(*noises), 0, 0.06)
    equal(made(db, "random_oversample", "shrinkage => 0"), made(db, "random_oversample"))


@on_both
def centroids_are_the_means_of_the_clusters_or_the_rows_nearest_to_those(db):
    blobs = [blob(seed, 20, "a", x=50 * seed, y=50 * (seed % 2)) for seed in range(4)]
    rows = load(db, sum(blobs, []) + blob(9, 4, "b"))
    means = [[statistics.fmean(row[axis] for row in one) for axis in (0, 1)] for one in blobs]
    central = [min(range(80), key=lambda i: math.dist(rows[i][:2], mean)) for mean in means]
    new = sorted(made(db, "cluster_centroids", "scale => 'none', rules => 'none'"))
    equal([row.base for row in new], central)
    for row, mean in zip(new, means, strict=True):
        close(math.dist(row[:2], mean), 0, 1e-9)
    equal(kept(db, "cluster_centroids"), [])
    equal(sorted(kept(db, "cluster_centroids", "voting => 'hard', scale => 'none'")), central)


@on_both
def instance_hardness_drops_the_rows_among_another_class_first(db):
    load(db, blob(1, 10, "a", x=8) + blob(2, 190, "a") + blob(3, 100, "b", x=8))
    for model in "forest", "logistic", "boosting":
        survivors = kept(db, "instance_hardness", f"model => '{model}', counts => '{{\"a\": 190}}'")
        equal(sorted(survivors), list(range(10, 200)))
        equal(len(kept(db, "instance_hardness", f"model => '{model}', folds => 2")), 100)


@on_both
def instance_hardness_takes_a_class_with_fewer_rows_than_folds(db):
    load(db, blob(1, 30, "a") + blob(2, 1, "b", x=3))
    equal(len(kept(db, "instance_hardness")), 1)


@on_both
def hundreds_of_classes_meet_their_counts(db):
    """Class c lies at x = c, but for one stray row in each of the first and the last."""
    rows = [(c + i / 64, c % 2, f"c{c:03}") for c in range(300) for i in range(4)]
    strays = [(150.02, 0, "c000"), (151.02, 1, "c299")]
    load(db, strays + rows)
    for method in "svm_smote", "kmeans_smote", "gaussian_smote":
        equal(len(made(db, method)), 298)
    equal(len(made(db, "cluster_centroids")), 8)
    call = "instance_hardness('t', 'label', emit => 'removed')"
    equal(sorted(db.column(f"SELECT CAST(base AS int) FROM {call}")), [0, 1])


def with_tails(db):
    """The quartiles are 24 and 76, so Tukey's fences are -54 and 154."""
    labels = [-300, -200, -100, *range(2, 49), 50, *range(52, 96), 154, 200, 300, 400, 500, 600]
    draw = random.Random(1)
    rows = [(draw.random(), draw.random(), label + 0.0) for label in labels] + [(0.5, 0.5, None)]
    return load(db, rows, "id int PRIMARY KEY, x float8, y float8, label float8")


def tails(db, options=""):
    new = made(db, "smoter", options)
    return sum(row.label < 50 for row in new), sum(row.label > 50 for row in new)


@on_both
def smoter_grows_each_tail_to_a_share_of_the_rest(db):
    with_tails(db)
    equal(tails(db), (90, 88))
    equal(tails(db, "ratio => 0.1"), (6, 4))
    equal(tails(db, "above => 300"), (0, 95))
    equal(tails(db, "below => 5, above => 153"), (83, 83))
    equal(tails(db, "above => 600"), (0, 0))
    with raises("below is 9, which is more than above", "22023"):
        tails(db, "below => 9, above => 8")
    with raises('"above 500" has only one row'):
        tails(db, "above => 500")


@on_both
def smoter_interpolates_the_label_toward_a_neighbour_in_the_features(db):
    rows = with_tails(db)
    tail = range(96, 101)
    for row in made(db, "smoter", "k => 1, above => 154, scale => 'none', rules => 'none'"):
        start, end = rows[row.base], rows[row.neighbor]
        others = [key for key in tail if key != row.base]
        equal(row.neighbor, min(others, key=lambda key: math.dist(rows[key][:2], start[:2])))
        close(row.label, start[2] + row.gap * (end[2] - start[2]), 0.5)  # labels stay whole


@on_both
def a_continuous_label_is_sent_to_smoter(db):
    with_tails(db)
    with raises("looks continuous.*smoter"):
        made(db, "smote")


@on_both
def a_label_of_two_values_is_sent_back_to_smote(db):
    rows = [(i / 7, i % 3, int(i % 10 == 0)) for i in range(60)]
    load(db, rows, "id int PRIMARY KEY, x float8, y int, label int")
    for options in "", "partition_by => 'y'":
        with raises("only two values.*Use smote", "22000"):
            made(db, "smoter", options)


@on_both
def smoter_needs_no_option_on_forest_fires(db):
    load_shared(db, "forestfires")
    query = (
        "SELECT count(*), min(area), count(DISTINCT area) FROM smoter(NULL::forestfires, 'area')"
    )
    ((rows, least, different),) = db.rows(f"{query} WHERE area > 16.425")
    equal((rows, db.value("SELECT count(*) FROM smoter('forestfires', 'area')")), (454, 908))
    assert least < 17.3 and different > 400


main()
