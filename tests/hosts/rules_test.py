"""Seeded properties of the rules: none by chance, planted ones found, and rows that repeat."""

import datetime
import json
import math
import random

from harness import connect, equal, main, on_both, on_sqlite, test

BETWEEN_COLUMNS = "determines", "sum", "formula", "order", "unit length"
FIRST_DAY = datetime.date(2024, 1, 1)


def independent_column(draw):
    """Returns a SQL type and a function that draws one value."""
    centre, spread = draw.choice([0, 1, 3, 50, 1000]), 10 ** draw.uniform(-1, 2)
    levels, chance = draw.choice([2, 3, 12, 200]), draw.choice([0.02, 0.2, 0.5])
    sql_type, value = draw.choice(
        [
            ("float8", lambda: draw.gauss(centre, spread)),
            ("float8", lambda: draw.uniform(-1, 1)),
            ("float8", lambda: round(centre + draw.expovariate(1 / spread), 2)),
            ("float8", lambda: round(draw.uniform(1, spread + 9), 1) * (draw.random() < chance)),
            ("int", lambda: centre + draw.randrange(levels)),
            ("int", lambda: int(draw.random() < chance)),
            ("text", lambda: f"level {draw.randrange(min(levels, 12))}"),
            ("date", lambda: str(FIRST_DAY + datetime.timedelta(centre + draw.randrange(levels)))),
        ]
    )
    missing = draw.choice([0, 0, 0, 0.1])
    return sql_type, lambda: None if missing and draw.random() < missing else value()


def load_columns(db, name, columns):
    """`columns` maps each name to its SQL type and values."""
    db.execute(f"DROP TABLE IF EXISTS {name}")
    declared = ", ".join(f"{column} {sql_type}" for column, (sql_type, _) in columns.items())
    db.load(name, declared, list(zip(*(values for _, values in columns.values()), strict=True)))


def independent_columns(draw, rows, width):
    kinds = [independent_column(draw) for _ in range(width)]
    return {
        f"c{i}": (kind, [value() for _ in range(rows)]) for i, (kind, value) in enumerate(kinds)
    }


def rules_between_columns(db, name="t"):
    rows = db.rows(f"SELECT kind, columns FROM smote_rules('{name}')")
    return {(kind, frozenset(names.split(", "))) for kind, names in rows if kind in BETWEEN_COLUMNS}


@on_both
def independent_columns_yield_no_rule(db):
    for seed in range(300 if db.host == "sqlite" else 20):
        draw = random.Random(seed)
        rows = draw.choice([5, 12, 30, 30, 30, 200])
        load_columns(db, "t", independent_columns(draw, rows, draw.choice([2, 6, 20])))
        equal((seed, rules_between_columns(db)), (seed, set()))


@on_sqlite
def nor_do_300000_rows(db):
    draw = random.Random(0)
    columns = independent_columns(draw, 300_000, 5)
    columns["low"] = "float8", [draw.random() for _ in range(300_000)]
    columns["touching"] = "float8", [0.99999 + draw.random() for _ in range(300_000)]
    columns["high"] = "int", [draw.randrange(2, 900) for _ in range(300_000)]
    load_columns(db, "t", columns)
    equal(rules_between_columns(db), set())


def plant_sum(draw, rows):
    signs = [draw.choice([1, 1, -1]) for _ in range(draw.choice([2, 3, 3, 6]))]
    decimals = draw.choice([0, 2, 20])
    parts = [[round(draw.uniform(0, 900), decimals) for _ in range(rows)] for _ in signs]
    totals = [
        round(sum(sign * part for sign, part in zip(signs, row, strict=True)), decimals)
        for row in zip(*parts, strict=True)
    ]
    return "sum", [("float8", values) for values in (*parts, totals)]


def plant_formula(draw, rows):
    factor, power = draw.choice([1, 0.2, 100, 1 / 12]), draw.choice([1, -1])
    first, second = ([round(draw.uniform(5, 90), 1) for _ in range(rows)] for _ in range(2))
    results = [round(factor * a * b**power, 3) for a, b in zip(first, second, strict=True)]
    return "formula", [("float8", values) for values in (first, second, results)]


def plant_order(draw, rows):
    starts = [draw.randrange(300) for _ in range(rows)]
    ends = [start + draw.randrange(40) for start in starts]
    if draw.random() < 0.5:
        return "order", [("int", starts), ("int", ends)]
    dates = [[str(FIRST_DAY + datetime.timedelta(day)) for day in days] for days in (starts, ends)]
    return "order", [("date", days) for days in dates]


def plant_dependency(draw, rows):
    outcomes = draw.sample(range(100, 999), 6) * 2
    levels = [draw.randrange(12) for _ in range(rows)]
    keys = "text", [f"key {level}" for level in levels]
    return "determines", [keys, ("int", [outcomes[level] for level in levels])]


def planted_table(draw, rows, width, plants):
    """Returns columns in a random order, and the rules that are among them."""
    columns, planted = independent_columns(draw, rows, width), set()
    for number, plant in enumerate(plants):
        kind, members = plant(draw, rows)
        named = {f"p{number}_{i}": member for i, member in enumerate(members)}
        columns |= named
        planted.add((kind, frozenset(named)))
    return dict(draw.sample(list(columns.items()), len(columns))), planted


PLANTS = plant_sum, plant_order, plant_dependency, plant_formula


@on_both
def planted_rules_are_found(db):
    for seed in range(60 if db.host == "sqlite" else 8):
        draw = random.Random(seed)
        rows, width = draw.choice([80, 400]), draw.choice([0, 5, 30])
        columns, planted = planted_table(draw, rows, width, draw.choices(PLANTS, k=3))
        load_columns(db, "t", columns)
        equal((seed, planted - rules_between_columns(db)), (seed, set()))


@on_sqlite
def a_sum_is_found_across_a_thousand_columns(db):
    draw = random.Random(0)
    columns = {f"c{i}": ("int", [draw.randrange(9000) for _ in range(60)]) for i in range(1000)}
    columns["c990"] = (
        "int",
        [a + b for a, b in zip(columns["c3"][1], columns["c500"][1], strict=True)],
    )
    load_columns(db, "t", columns)
    equal(db.column("SELECT rule FROM smote_rules('t') WHERE kind = 'sum'"), ["c990 = c3 + c500"])


@on_sqlite
def one_row_in_many_disproves_a_rule(db):
    draw = random.Random(0)
    columns, planted = planted_table(draw, 30_000, 0, PLANTS)
    load_columns(db, "t", columns)
    assert planted <= rules_between_columns(db)
    changes = "p0_0 = p0_0 + 1, p1_0 = p1_1, p1_1 = p1_0, p2_1 = 7, p3_2 = p3_2 * 2"
    db.execute(f"UPDATE t SET {changes} WHERE rowid = 777")
    equal(planted & rules_between_columns(db), set())


@on_sqlite
def copies_of_rows_are_no_evidence(db):
    draw = random.Random(0)
    rows = [(draw.random(), round(draw.uniform(1, 99), 2), "ab"[i % 4 == 0]) for i in range(120)]
    db.load("t", "x float8, y float8, label text", rows * 7)
    equal(db.column("SELECT kind FROM smote_rules('t') WHERE kind <> 'range'"), ["precision"])


@on_sqlite
def rescaled_integers_are_still_interpolated(db):
    draw = random.Random(0)
    for rescale in (lambda value: (value - 50) / math.pi), math.log:
        values = [rescale(round(draw.gauss(50, 10))) for _ in range(3000)]
        free = [draw.random() for _ in values]
        labels = ["ab"[i % 4 == 0] for i in range(3000)]
        load_columns(
            db, "t", {"x": ("float8", values), "y": ("float8", free), "z": ("text", labels)}
        )
        equal(db.column("SELECT rule FROM smote_rules('t') WHERE kind = 'special value'"), [])


def new_rows(db, name):
    made = db.column(f"SELECT data FROM smote('{name}', 'label', emit => 'synthetic')")
    return [row if isinstance(row, dict) else json.loads(row) for row in made]


def labelled_table(rows, small_class):
    columns, _ = planted_table(random.Random(rows), rows, 6, PLANTS)
    return columns | {"label": ("text", ["ab"[i < small_class] for i in range(rows)])}


@test
def the_same_rows_come_in_any_order_and_on_either_host():
    for rows, small_class in (300, 80), (10_000, 4500):
        columns, results = labelled_table(rows, small_class), []
        for host in "sqlite", "postgres":
            order = random.Random(host).sample(range(rows), rows)
            with connect(host) as db:
                shuffled = {
                    name: (sql_type, [values[i] for i in order])
                    for name, (sql_type, values) in columns.items()
                }
                load_columns(db, "t", shuffled)
                results.append(new_rows(db, "t"))
        equal(len(results[0]), rows - 2 * small_class)
        for ours, theirs in zip(*results, strict=True):
            equal(ours, theirs)


@on_both
def text_gives_the_same_rows_as_numbers(db):
    columns = labelled_table(300, 80)
    load_columns(db, "typed", columns)
    spelled = {
        name: ("text", ["" if value is None else str(value) for value in values])
        for name, (_, values) in columns.items()
    }
    load_columns(db, "spelled", spelled)
    for typed, text in zip(new_rows(db, "typed"), new_rows(db, "spelled"), strict=True):
        read = {
            name: float(value) if value and columns[name][0] in ("int", "float8") else value or None
            for name, value in text.items()
        }
        equal(read, typed)


@on_both
def the_classes_that_do_not_grow_have_no_say(db):
    columns = labelled_table(300, 80)
    load_columns(db, "t", columns)
    db.execute("CREATE INDEX t_label ON t (label)")  # which lets PostgreSQL fetch one class alone
    before = new_rows(db, "t")
    db.execute("UPDATE t SET p0_0 = p0_0 + 0.001 WHERE label = 'a'")
    equal(new_rows(db, "t"), before)


@on_both
def a_small_partition_keeps_the_rules_of_the_table(db):
    draw = random.Random(0)
    rows = []
    for i in range(1000):
        parts = draw.randrange(900), draw.randrange(900)
        rows.append(
            (f"tenant {i // 10}", *parts, sum(parts), round(draw.random(), 2), "ab"[i % 5 == 0])
        )
    db.load("t", "tenant text, a int, b int, total int, rate float8, label text", rows)
    made = db.rows(
        "SELECT a, b, total, rate FROM smote(NULL::t, 'label', emit => 'synthetic', "
        "partition_by => 'tenant')"
    )
    equal(len(made), 600)
    equal([row for row in made if row[0] + row[1] != row[2] or round(row[3], 2) != row[3]], [])


main()
