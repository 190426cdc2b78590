"""Rows that workers make ahead are those that one thread makes, however they are read."""

import functools
import random

from harness import HOSTS, add_test, connect, equal, main

COLUMNS = (
    "id bigint PRIMARY KEY, x float8, n bigint, spelled text, colour text, note text, label int"
)
ROLES = """, roles => '{"spelled": "number"}'"""
SAMPLES = [
    ("smote", ""),
    ("smote", ", emit => 'synthetic'"),
    ("random_oversample", ""),
    ("smote_enn", ""),
    ("edited_nn", ", emit => 'removed'"),
    ("synthesize", ", size => 0.4, seed => 1"),
]


def rows():
    """Notes of every length, so that blocks and waves end at all sorts of places."""
    draw = random.Random(3)
    for key in range(9000):
        label = int(draw.random() < 0.2)
        x = draw.choice([None, 2.0, *[draw.gauss(label * 2, 1)] * 30])
        length = 300_000 if key % 4000 == 17 else draw.randrange(2400)
        note = f'"{key}"'.ljust(length, "n")
        yield (
            key,
            x,
            draw.randrange(200),
            f"{draw.gauss(label, 1):.4f}",
            "rgb"[key % 3],
            note,
            label,
        )


@functools.cache
def database(host):
    db = connect(host)
    db.load("t", COLUMNS, rows())
    db.set("memory_limit", "40MB")  # so that some rows are in the temporary file
    return db


def threads_do_not_show(host, query):
    db = database(host)
    results = []
    for threads in 1, 4:
        db.set("threads", threads)
        results.append(db.rows(query))
    assert len(results[0]) > 1
    equal([pair for pair in zip(*results, strict=True) if pair[0] != pair[1]], [])


FIELDS = "label, CAST(data AS text), synthetic, base, neighbor, gap"
QUERIES = [
    *(f"SELECT {FIELDS} FROM {name}('t', 'label'{ROLES}{options})" for name, options in SAMPLES),
    *(f"SELECT * FROM {name}(NULL::t, 'label'{ROLES}{options})" for name, options in SAMPLES),
    f"SELECT {FIELDS} FROM smote('t', 'label') LIMIT 700",
    """SELECT t.id, CAST(data AS text) FROM t CROSS JOIN smote('t', 'label')
       WHERE t.id < 3 AND gap * 500 < t.id ORDER BY 1, 2""",
]

for host in HOSTS:
    for query in QUERIES:
        add_test(f"{' '.join(query.split())} ({host})", threads_do_not_show, host, query)

main()
