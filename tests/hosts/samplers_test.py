"""Seeded properties of the samplers, against plain Python, and sources of every size."""

import collections
import json
import math
import random
import statistics

from harness import (
    SHARED_LABELS,
    add_test,
    connect,
    equal,
    load_shared,
    main,
    on_both,
    on_postgres,
    read_shared,
)

Row = collections.namedtuple("Row", "id numbers codes label")
SCALES = "standard", "none"


def random_table(db, name, seed):
    """Columns of unlike units, some constant, with missing values. Distances do not tie."""
    draw = random.Random(seed)
    units = [10 ** draw.uniform(-2, 2) for _ in range(draw.choice([1, 3, 9, 30]))]
    levels = [draw.choice([2, 5, 60]) for _ in range(draw.choice([0, 1, 6]))]
    rows = []
    for key in range(draw.randrange(60, 140)):
        holed = [draw.choice([None, *[draw.gauss(5, 1) * unit] * 9]) for unit in units]
        codes = [draw.choice([None, *[f"c{draw.randrange(n)}"] * 9]) for n in levels]
        label = "aaabbc"[key % 6]
        rows.append(Row(key, [draw.gauss(ord(label), 0.7), 0.1, *holed], codes, label))
    columns = [f"x{i} float8" for i in range(len(units) + 2)]
    columns += [f"c{i} text" for i in range(len(levels))]
    flat = [(row.id, *row.numbers, *row.codes, row.label) for row in rows]
    db.load(name, f"id int PRIMARY KEY, {', '.join(columns)}, label text", flat)
    return rows


def nearest(rows, scale):
    """Maps each row's id to the others, nearest first, in the space of `rows`."""
    axes = []
    for column in zip(*(row.numbers for row in rows), strict=True):
        present = [value for value in column if value is not None]
        mean = statistics.fmean(present)
        unit = (statistics.pstdev(present) or math.inf) if scale == "standard" else 1
        axes.append([(mean if value is None else value) / unit for value in column])
    points = dict(zip((row.id for row in rows), zip(*axes, strict=True), strict=True))

    def others_by_distance(row):
        def squared(other):
            mismatches = sum(a != b for a, b in zip(row.codes, other.codes, strict=True))
            return math.dist(points[row.id], points[other.id]) ** 2 + mismatches

        return sorted((other for other in rows if other is not row), key=squared)

    return {row.id: others_by_distance(row) for row in rows}


def random_cases(db):
    for seed in range(8):
        rows = random_table(db, f"t{seed}", seed)
        for scale in SCALES:
            yield rows, 1 + seed, scale, f"'t{seed}', 'label', scale => '{scale}'"


def parents(db, call):
    query = f"SELECT DISTINCT CAST(base AS int), CAST(neighbor AS int) FROM {call} WHERE synthetic"
    return set(db.rows(query))


def removed(db, call):
    return set(db.column(f"SELECT CAST(base AS int) FROM {call}"))


@on_both
def partners_are_exactly_the_nearest_in_the_class(db):
    for rows, k, scale, arguments in random_cases(db):
        expected = {
            (key, other.id)
            for label in "bc"
            for key, others in nearest([row for row in rows if row.label == label], scale).items()
            for other in others[:k]
        }
        counts = f'{{"b": {700 * k}, "c": {400 * k}}}'
        equal(parents(db, f"smote({arguments}, k => {k}, counts => '{counts}')"), expected)


@on_both
def whole_table_methods_see_exactly_the_nearest(db):
    for rows, k, scale, arguments in random_cases(db):
        near = nearest(rows, scale)
        foreign = {r.id: sum(o.label != r.label for o in near[r.id][:k]) for r in rows}
        report = f"borderline_categories({arguments}, m => {k})"
        equal(
            dict(db.rows(f"SELECT CAST(base AS int), other_class_neighbors FROM {report}")),
            {row.id: foreign[row.id] for row in rows if row.label != "a"},
        )
        links = {r.id for r in rows if near[near[r.id][0].id][0] is r}
        equal(
            removed(db, f"tomek_links({arguments}, classes => 'all', emit => 'removed')"),
            {key for key in links if near[key][0].label != rows[key].label},
        )
        equal(
            removed(db, f"edited_nn({arguments}, k => 1, emit => 'removed')"),
            {r.id for r in rows if r.label != "c" and near[r.id][0].label != r.label},
        )


@on_both
def adasyn_shares_rows_by_largest_remainder(db):
    for rows, k, scale, arguments in random_cases(db):
        near = nearest(rows, scale)
        small = [row for row in rows if row.label == "c"]
        weights = {r.id: sum(o.label != "c" for o in near[r.id][:k]) for r in small}
        call = f"adasyn({arguments}, k => {k}, counts => '{{\"c\": {len(small) + 101}}}')"
        quotas = collections.Counter(
            db.column(f"SELECT CAST(base AS int) FROM {call} WHERE synthetic")
        )
        # Above -1 and below 1; and no row is rounded up ahead of one with a larger remainder.
        misses = [
            quotas[key] - 101 * weight / sum(weights.values()) for key, weight in weights.items()
        ]
        equal(quotas.total(), 101)
        assert max(map(abs, misses)) < 1 and max(misses) - min(misses) <= 1 + 1e-9, misses


@on_both
def every_row_is_as_likely_to_be_drawn(db):
    db.load("t", "id int, label text", [(i, "b" if i < 5 else "a") for i in range(25)])
    for sampler, options in ("random_undersample", ""), ("stratified_split", ", 'test', 0.25"):
        query = f"SELECT base FROM {sampler}('t', 'label'{options}, seed => ?) WHERE label = 'a'"
        drawn = collections.Counter(key for seed in range(200) for key in db.column(query, seed))
        equal((len(drawn), drawn.total()), (20, 1000))
        chi_squared = sum((count - 50) ** 2 / 37.5 for count in drawn.values())
        assert chi_squared < 50, drawn


@on_postgres
def even_bases_come_with_a_notice(db):
    db.load("t", "x int, label text", [(i, "a") for i in range(30)] + [(99, "b")] * 12)
    for sampler in "smote", "adasyn", "borderline_smote":
        equal(db.value(f"SELECT count(*) FROM {sampler}('t', 'label')"), 60)
    equal(len(db.notices), 2)
    assert all('class "b"' in notice and "evenly" in notice for notice in db.notices), db.notices


@on_both
def a_source_that_spills_gives_the_same_rows(db):
    """Its 45 MB do not fit in the memory limit, and one row is larger than a block."""
    draw = random.Random(3)
    rows = [(i, draw.gauss(i % 30 == 0, 1), int(i % 30 == 0), i // 30 % 150) for i in range(9000)]
    db.load("slim", "id int PRIMARY KEY, x float8, label int, site int", rows)
    padded = ((*row, f"{row[0]:5}" * (200_000 if row[0] == 8001 else 1000)) for row in rows)
    db.load("fat", "id int PRIMARY KEY, x float8, label int, site int, pad text", padded)
    db.set("memory_limit", "44MB")
    for sampler in "smote_tomek", "near_miss":
        query = f"SELECT id, x, label FROM {sampler}(NULL::{{}}, 'label') ORDER BY x"
        equal(db.rows(query.format("fat")), db.rows(query.format("slim")))
    # Partitions then come in several waves.
    for sampler, options in ("near_miss", ""), ("smote", ", ratio => 0.1, small_classes => 'copy'"):
        call = f"{sampler}(NULL::{{}}, 'label', partition_by => 'site'{options})"
        query = f"SELECT id, x, label FROM {call} ORDER BY x, id"
        equal(db.rows(query.format("fat")), db.rows(query.format("slim")))

    db.execute("SELECT smote_into('b', 'fat', 'label', 'smote', '{\"provenance\": true}')")
    nearer = "CASE WHEN smote_gap >= 0.5 THEN smote_neighbor ELSE smote_base END"
    joined = f"b JOIN fat ON fat.id = CAST({nearer} AS int) AND fat.pad = b.pad"
    equal(db.value(f"SELECT count(*) FROM {joined}"), 2 * 8700)


@on_both
def json_escapes_a_character_wherever_it_stands(db):
    notes = [
        f"{'a' * before}{character}{'b' * after}"
        for character in '"\\\n\x01\x1f \x7fé'
        for before in range(35)
        for after in (0, 1, 15, 16, 40)
    ]
    db.load("notes", "note text, label int", [(note, i % 2) for i, note in enumerate(notes)])
    rows = db.column("SELECT CAST(data AS text) FROM random_undersample('notes', 'label')")
    equal(sorted(json.loads(row)["note"] for row in rows), sorted(notes))


def real_table_gives_the_same_rows(name):
    """Imported or typed, on either host. An import's text is read as the typed column's type."""
    _, types, rows = read_shared(name)
    converters = [{"bigint": int, "float8": float, "text": str}[kind] for kind in types]

    def typed(row):
        cells = zip(converters, row, strict=True)
        return tuple(None if cell in (None, "") else convert(cell) for convert, cell in cells)

    results = []
    for host in "sqlite", "postgres":
        with connect(host) as db:
            for table in "typed", "imported":
                label = load_shared(db, name, table, typed=table == "typed")
                db.execute("SELECT smote_into(?, ?, ?)", f"{table}_b", table, label)
                results.append(collections.Counter(map(typed, db.rows(f"SELECT * FROM {table}_b"))))
            sizes = db.column("SELECT row_count FROM smote_classes('imported_b', ?)", label)
            equal(
                set(sizes),
                {db.value("SELECT max(row_count) FROM smote_classes('typed', ?)", label)},
            )
    equal(collections.Counter(rows) - results[0], {})
    for result in results[1:]:
        equal((result - results[0], results[0] - result), ({}, {}))


for name in SHARED_LABELS:
    add_test(f"{name} gives the same rows everywhere", real_table_gives_the_same_rows, name)

main()
