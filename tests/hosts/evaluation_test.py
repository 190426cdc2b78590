"""Evaluation leaks nothing and repeats exactly; pictures are sound XML of bounded size."""

import json
import random
import re
from xml.etree import ElementTree

from harness import HOSTS, connect, equal, load_shared, main, on_both, on_sqlite, test

COLUMNS = "x float8, y float8, kind text, label text"


def make_rows(count, shift, labels=("a", "a", "a", "a", "b"), seed=1):
    """The last class lies `shift` deviations from the others."""
    draw = random.Random(seed)
    return [
        (
            draw.gauss(shift * (label == labels[-1]), 1),
            draw.gauss(0, 1) if draw.random() < 0.9 else None,
            draw.choice(["p", "q", "r", None]),
            label,
        )
        for label in (labels[i % len(labels)] for i in range(count))
    ]


def texts_of(svg):
    return [text.text for text in ElementTree.fromstring(svg).iterfind("{*}text")]


@on_sqlite
def noise_scores_one_half_under_every_method(db):
    db.load("t", COLUMNS, make_rows(4000, 0))
    samplers = db.column("SELECT method FROM smote_methods() WHERE method <> 'smoter'")
    query = "SELECT roc_auc FROM smote_compare('t', 'label', ?, ?, 3)"
    for method in ["none", "class_weight", "threshold", *samplers]:
        # k-means finds no cluster of rare rows in noise, unless any cluster will do.
        options = {"balance_threshold": 0.01} if method == "kmeans_smote" else {}
        area = db.value(query, json.dumps([{"method": method, **options}]), "forest")
        assert abs(area - 0.5) < 0.05, (method, area)


@on_sqlite
def the_verdict_is_seldom_fooled_by_noise(db):
    claims = 0
    for seed in range(40):
        db.load(f"t{seed}", COLUMNS, make_rows(300, 0, seed=seed))
        verdicts = db.column("SELECT verdict FROM smote_compare(?, 'label')", f"t{seed}")
        claims += "better" in verdicts or "worse" in verdicts
    assert claims <= 4, claims


@on_both
def the_verdict_finds_a_planted_difference(db):
    """Ten rows cannot teach a ring."""
    rows = [
        (x, y, kind, "ab"[1 < x * x + (y or 0) ** 2 < 2]) for x, y, kind, _ in make_rows(900, 0)
    ]
    db.load("t", COLUMNS, rows)
    starved = {"method": "random_undersample", "counts": {"a": 5, "b": 5}}
    query = "SELECT verdict FROM smote_compare('t', 'label', ?, 'forest')"
    equal(db.column(query, json.dumps(["none", starved])), [None, "worse"])
    equal(db.column(query, json.dumps([starved, "none"])), [None, "better"])


@on_both
def a_threshold_favours_rare_classes_among_several(db):
    db.load("t", COLUMNS, make_rows(2000, 1.5, "a" * 15 + "bbbbc"))
    query = """SELECT balanced_accuracy FROM smote_compare('t', 'label', '["none", "threshold"]')"""
    plain, tuned = db.column(query)
    assert tuned > plain + 0.05, (plain, tuned)


@on_sqlite
def thousands_of_values_can_decide_the_label(db):
    """As a category, or as a group by which the rows are not dealt."""
    draw = random.Random(2)
    query = """SELECT roc_auc FROM smote_compare(?, 'label', '["none"]', ?, 3, group_by => '')"""
    for values, column, spell in (
        (101, "shop text", "shop {}".format),
        (2000, "shop_id bigint", int),
    ):
        risky = [draw.random() < 0.3 for _ in range(values)]
        shops = [draw.randrange(values) for _ in range(12 * values)]
        rows = [(spell(shop), draw.random(), int(risky[shop])) for shop in shops]
        db.load(f"t{values}", f"{column}, x float8, label bigint", rows)
        for model in "logistic", "forest", "boosting":
            area = db.value(query, f"t{values}", model)
            assert area > 0.99, (values, model, area)


@test
def results_ignore_host_threads_and_row_order():
    rows = make_rows(900, 1, "aaabbc") + make_rows(60, 1, "abc")
    later = [(x + 1, *rest) for x, *rest in rows[:100]]
    results = []
    for host in HOSTS:
        for threads in 1, 3:
            random.Random(len(results)).shuffle(rows)
            with connect(host) as db:
                db.set("threads", threads)
                db.load("t", COLUMNS, rows)
                db.load("later", COLUMNS, later)
                results.append(
                    [
                        db.rows("SELECT * FROM smote_compare('t', 'label')"),
                        db.rows("SELECT * FROM smote_roc('t', 'later', 'label', 'forest')"),
                        db.rows("SELECT * FROM smote_roc('t', 'later', 'label', 'boosting')"),
                        db.value("SELECT smote_plot('t', 'label')"),
                        db.value("SELECT smote_plot_roc('t', 'label')"),
                        db.value("SELECT smote_plot_pr('t', 'label', '[\"none\"]', 'boosting')"),
                    ]
                )
    for result in results[1:]:
        equal(result, results[0])


@on_both
def a_synthetic_table_trains_nearly_as_well_as_the_real_one(db):
    label = load_shared(db, "titanic_raw", typed=False)
    svg = db.value("""SELECT smote_plot_roc('titanic_raw', ?, '["none", "synthesize"]')""", label)
    texts = texts_of(svg)
    real, synthetic = (float(texts[texts.index(name) + 1]) for name in ("none", "synthesize"))
    assert 0.83 < real < 0.87 and abs(real - synthetic) < 0.03, (real, synthetic)


@on_both
def names_stay_text(db):
    name = "<b>&\x01é"
    db.load(
        "t",
        '"a<b" float8, "]]>" float8, kind text, label text',
        make_rows(60, 1, ["x" * 999] * 2 + [name]),
    )
    texts = texts_of(db.value("SELECT smote_plot('t', 'label', 'a<b', ']]>')"))
    assert {"a<b", "]]>", "<b>& é", "x" * 11 + "…"} <= set(texts), texts
    texts = texts_of(db.value("SELECT smote_plot_roc('t', 'label')"))
    assert any("<b>&" in text for text in texts), texts


@on_both
def any_magnitude_is_drawn_within_the_picture(db):
    for i, (low, high) in enumerate([(5, 5), (-1.7e308, 1.7e308), (0, 5e-324), (1e15, 1e15 + 1)]):
        db.load(f"t{i}", "x float8, label text", [(x, c) for x in (low, high) for c in "aab"])
        for axis in "x", None:
            svg = db.value(f"SELECT smote_plot('t{i}', 'label', ?, ?, '[\"smote\"]')", axis, axis)
            size = ElementTree.fromstring(svg).attrib
            marks = re.findall(r"M([^ ]+) ([^a-z]+)h\.1", svg)
            equal(len(marks), 16)  # six rows and two keys in each panel
            for x, y in marks:
                assert 0 < float(x) < int(size["width"]) and 0 < float(y) < int(size["height"])


@on_both
def large_pictures_are_thinned(db):
    db.load("t", COLUMNS, make_rows(30_000, 1, ["a"] * 15 + list("bcdefghijklmnop")))
    svg = db.value("SELECT smote_plot('t', 'label', 'x', 'x', ?)", json.dumps(["smote"] * 2))
    assert len(svg) < 1e6, len(svg)
    assert {"15000 real", "14000 synthetic", "6 others"} <= set(texts_of(svg))
    assert any(text.startswith("Only a sample") for text in texts_of(svg))
    svg = db.value("""SELECT smote_plot_roc('t', 'label', '["none"]')""")
    assert len(svg) < 40_000, len(svg)


@on_both
def a_picture_makes_only_the_rows_that_it_draws(db):
    """SMOTE would make twenty million here."""
    db.load("t", "x float8, label bigint", [(i / 7, max(0, i // 3 - 6999)) for i in range(24_000)])
    db.set("memory_limit", "64MB")
    texts = texts_of(db.value("""SELECT smote_plot('t', 'label', 'x', 'x', '["smote"]')"""))
    assert {"991 others", f"{991 * 20997} synthetic"} <= set(texts), texts


main()
