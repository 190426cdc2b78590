"""Evaluation leaks nothing and repeats exactly; pictures are sound XML of bounded size."""

import json
import random
import re
from xml.etree import ElementTree

from harness import HOSTS, connect, equal, load_shared, main, on_both, test

COLUMNS = "x float8, y float8, kind text, label text"
METHODS = [
    "none",
    "random_oversample",
    "smote",
    "adasyn",
    "borderline_smote",
    "random_undersample",
    "near_miss",
    "tomek_links",
    "edited_nn",
    "smote_tomek",
    "smote_enn",
    "synthesize",
]


def make_rows(count, shift, labels=("a", "a", "a", "a", "b")):
    """The last class lies `shift` deviations from the others."""
    draw = random.Random(1)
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


@on_both
def noise_scores_one_half_under_every_method(db):
    db.load("t", COLUMNS, make_rows(4000, 0))
    query = "SELECT method, roc_auc FROM smote_compare('t', 'label', ?, ?, 3)"
    for model in "logistic", "forest":
        areas = dict(db.rows(query, json.dumps(METHODS), model))
        equal(list(areas), METHODS)
        assert all(abs(area - 0.5) < 0.06 for area in areas.values()), areas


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


main()
